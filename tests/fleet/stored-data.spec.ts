import { startServers } from '@andon/embedded';
import { packageRoot, version } from '@andon/home';
import { createSite, eventually, type Site } from '@andon/testing';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { andonWith } from '../cli/observe';

const FORMATS = join(packageRoot, 'tests/fleet/formats');
const releases = readdirSync(FORMATS).flatMap((name) => /^(.*)\.sql$/.exec(name)?.[1] ?? []);
const read = (name: string) => readFileSync(join(FORMATS, name), 'utf8');

/** What a release said of a run, without its wording, which may improve. */
const factsOf = ({ reason, notes: _notes, steps, ...run }: any) => ({
  ...run,
  reason: reason && { code: reason.code },
  steps: steps.map(({ summary: _summary, notes: _notes, ...step }) => step),
});

async function inDatabase(home: string, sql: string) {
  const servers = await startServers(join(home, 'servers'), { postgres: true, nats: false });
  const client = new pg.Client(servers.databaseUrl);
  try {
    await client.connect();
    return await client.query(sql);
  } finally {
    await client.end();
    await servers.stop();
  }
}

/** Starts the stack of a home, and gives a way to read its API. */
async function open(site: Site, ANDON_HOME: string) {
  const { stdout, stderr } = await andonWith(site, { env: { ANDON_HOME } }, 'up', '--detach', '--json');
  const { url, token } = JSON.parse(stdout);
  if (!url) throw new Error(stderr);
  return async (path: string): Promise<any> =>
    (await fetch(`${url}/api/${path}`, { headers: { authorization: `Bearer ${token}` } })).json();
}

it('has a dump of every release, and of no later one', () => {
  expect(releases).toContain('0.1.0');
  for (const release of releases) expect(release.localeCompare(version, 'en', { numeric: true })).toBeLessThan(1);
});

describe.each(releases)('the database of release %s', (release) => {
  const runs: any[] = JSON.parse(read(`${release}.json`));
  let site: Site;
  let api: Awaited<ReturnType<typeof open>>;

  beforeAll(async () => {
    site = await createSite();
    await inDatabase(site.env.ANDON_HOME!, read(`${release}.sql`));
    api = await open(site, site.env.ANDON_HOME!);
  });
  afterAll(() => site.close());

  it('migrates, and folds to the same runs', async () => {
    const atRest = runs.filter(({ status }) => status !== 'running');
    expect(atRest.length).toBeGreaterThan(3);
    const listed = await api('runs');
    for (const run of atRest) {
      expect(await api(`runs/${run.id}`)).toMatchObject(factsOf(run));
      const { id, status, title, costUsd, createdAt } = run;
      expect(listed).toContainEqual(expect.objectContaining({ id, status, title, costUsd, createdAt }));
    }
  });

  it('finishes the run that was in flight', async () => {
    const { id } = runs.find(({ status }) => status === 'running');
    await eventually(async () => (await api('status')).activeRuns === 0);
    expect(await api(`runs/${id}`)).toMatchObject({ status: 'ready' });
  });

  if (release !== '0.1.0') return;

  it('is backed up while it serves, and restored to a new home with the same runs', async () => {
    const ANDON_HOME = join(site.root, 'restored');
    const there = (...args: string[]) => andonWith(site, { env: { ANDON_HOME } }, ...args);
    const { file, notIncluded } = await site.json<any>('backup', 'andon.dump');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(notIncluded).toContain(join(site.env.ANDON_HOME!, 'token'));

    const whole = readFileSync(file);
    writeFileSync(join(site.root, 'cut.dump'), whole.subarray(0, whole.length * 0.9));
    expect(await there('restore', 'cut.dump')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^Nothing was/),
    });
    expect(await there('backup', 'empty.dump')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/no event/),
    });
    expect(existsSync(join(site.root, 'empty.dump'))).toBe(false);

    expect(JSON.parse((await there('restore', file, '--json')).stdout)).toMatchObject({ runs: runs.length });
    try {
      const restored = await open(site, ANDON_HOME);
      for (const path of ['runs', ...runs.flatMap(({ id }) => [`runs/${id}`, `events?run=${id}`])]) {
        const [now, then] = await Promise.all([restored(path), api(path)]);
        expect(now.events ?? now).toEqual(then.events ?? then);
      }
    } finally {
      await there('down');
    }
  });

  it('overwrites neither a file nor a database, and restores nothing but a backup', async () => {
    const refused = (text: string) => ({ exitCode: 2, stderr: expect.stringContaining(text) });
    expect(await site.andon('backup', 'andon.dump')).toMatchObject(refused('is not overwritten'));
    expect(await site.andon('restore', 'andon.dump')).toMatchObject(refused('never overwritten'));
    expect(await site.andon('restore', site.file('empty', ''))).toMatchObject(refused('cannot be restored'));
  });
});
