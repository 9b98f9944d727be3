import { Cache, CacheUse } from '@andon/cache';
import { homeOf } from '@andon/home';
import { eventually, temporaryFolder } from '@andon/testing';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CacheKeeper, keepCache } from './cache-keeper';

const MB = 2 ** 20;
const minutesAgo = (minutes: number) => Date.now() - minutes * 60_000;
let root: string;
beforeEach(() => (root = temporaryFolder()));

function plant(path: string, usedMinutesAgo: number) {
  mkdirSync(join(root, path), { recursive: true });
  writeFileSync(join(root, path, 'content'), randomBytes(MB));
  utimesSync(join(root, path), new Date(), new Date(minutesAgo(usedMinutesAgo)));
}
const sweep = (maxBytes: number) => new CacheKeeper(root).sweep(maxBytes);
const left = (kind: string) => readdirSync(join(root, kind)).sort();

it('finds nothing in a cache that does not exist yet', async () => {
  expect(await new CacheKeeper(join(root, 'new')).sweep(0)).toBe(0);
});

it('removes the least recently used entries, and no more than it must', async () => {
  for (const [name, minutes] of Object.entries({ a: 10, b: 40, c: 20, d: 30 })) plant(`setups/${name}`, minutes);
  expect((await sweep(2.5 * MB)) / MB).toBeCloseTo(2, 1);
  expect([left('setups'), left('scratch')]).toEqual([['a', 'c'], []]);
});

it('removes what a killed step left, however much room there is', async () => {
  plant('scratch/killed', 30);
  await sweep(100 * MB);
  expect(left('scratch')).toEqual([]);
});

it.each([
  ['cache: { maxMb: 2 }', ['new']],
  ['cache: { maxMb: ', ['new', 'old']],
])('sweeps a home whose config.yaml says "%s"', async (config, kept) => {
  const home = homeOf({ ANDON_HOME: root });
  writeFileSync(home.configFile, config);
  root = home.cache;
  for (const [path, minutes] of Object.entries({ 'setups/old': 40, 'setups/new': 20, 'scratch/killed': 30 }))
    plant(path, minutes);
  const stop = keepCache(home);
  await eventually(() => left('scratch').length === 0 && left('setups').length === kept.length).finally(stop);
  expect(left('setups')).toEqual(kept);
});

it('keeps what a running step uses, over the bound, until the step ends', async () => {
  const cache = new Cache(root);
  for (const name of ['used', 'unused']) plant(`setups/${name}`, 30);
  const now = Date.now;
  try {
    await CacheUse.of(root).during(async () => {
      await cache.find('setups', 'used');
      Date.now = () => now() + 20 * 60_000;
      expect(await sweep(0)).toBeGreaterThanOrEqual(MB);
      expect(left('setups')).toEqual(['used']);
    });
    expect(await sweep(0)).toBe(0);
  } finally {
    Date.now = now;
  }
});

it('keeps what another process may use, until that has long been silent', async () => {
  await new Cache(root).folderOf('setups');
  expect(left('users')).toHaveLength(1);
  plant('setups/theirs', 15);
  plant('setups/older', 25);
  writeFileSync(join(root, 'users/other'), `${minutesAgo(20)} ${minutesAgo(1)}`);
  await sweep(0);
  expect(left('setups')).toEqual(['theirs']);
  writeFileSync(join(root, 'users/other'), `${minutesAgo(20)} ${minutesAgo(11)}`);
  await sweep(0);
  expect(left('setups')).toEqual([]);
});

it('keeps what a service read outside any step for some minutes, and not for the life of the process', async () => {
  plant('bases/read', 30);
  await new Cache(root).find('bases', 'read');
  const now = Date.now;
  try {
    Date.now = () => now() + 2 * 60_000;
    expect(await sweep(0)).toBeGreaterThanOrEqual(MB);
    Date.now = () => now() + 10 * 60_000;
    expect(await sweep(0)).toBe(0);
  } finally {
    Date.now = now;
  }
});

it('keeps a workspace that was opened outside any step', async () => {
  const workspace = await new Cache(root).scratch();
  const now = Date.now;
  Date.now = () => now() + 20 * 60_000;
  await sweep(0).finally(() => (Date.now = now));
  expect(existsSync(workspace)).toBe(true);
});

it('keeps a clone for an hour after intake used it', async () => {
  plant('remotes/recent', 30);
  plant('remotes/old', 90);
  await sweep(0);
  expect(left('remotes')).toEqual(['recent']);
});

it('never removes an entry that a step found while it was being evicted', async () => {
  const cache = new Cache(root);
  await cache.folderOf('scratch');
  for (let turns = 0; turns < 12; turns++) {
    plant(`setups/${turns}`, 30);
    const entry = (await cache.entries()).find(({ name }) => name === `${turns}`)!;
    const evicting = cache.evict(entry);
    for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
    const found = await cache.find('setups', entry.name);
    expect(await evicting).toBe(found === undefined);
  }
});
