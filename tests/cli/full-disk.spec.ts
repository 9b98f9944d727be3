import { Bus, EVENT_STREAM } from '@andon/bus';
import { packageRoot } from '@andon/home';
import { withDatabase } from '@andon/store';
import { query } from '@andon/store/testing';
import {
  createSite,
  eventually,
  fixTotal,
  mountSmallDisk,
  TICKET,
  wrote,
  type Site,
  type SmallDisk,
} from '@andon/testing';
import { execa } from 'execa';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FULL = /disk is full/;

let site: Site;
let disk: SmallDisk;
let home: string;

const inside = (...argv: string[]) =>
  execa(disk.enter[0]!, [...disk.enter.slice(1), ...argv], { env: site.env, extendEnv: false, reject: false });
const BIN = [process.execPath, join(packageRoot, 'bin/andon.js')];
const andon = (...args: string[]) => inside(...BIN, ...args);
async function json(...args: string[]) {
  const { stdout, stderr, exitCode } = await andon(...args, '--json');
  return { ...JSON.parse(stdout), stderr, exitCode };
}

async function start(files = {}): Promise<string> {
  const { id, error } = await json('run', TICKET, '--repo', site.repo(files), '--detach');
  expect(error).toBeUndefined();
  return id;
}

const stack = () => JSON.parse(readFileSync(join(disk.outside, 'stack/stack.json'), 'utf8'));

async function activityOf(id: string): Promise<string> {
  const headers = { authorization: `Bearer ${readFileSync(join(disk.outside, 'token'), 'utf8').trim()}` };
  return ((await (await fetch(`${stack().url}/api/runs/${id}`, { headers })).json()) as any).activity ?? '';
}

async function withBus<T>(work: (bus: Bus) => Promise<T>): Promise<T> {
  const bus = await Bus.connect(stack().natsUrl, 'test');
  return work(bus).finally(() => bus.close());
}

beforeAll(async () => {
  site = await createSite();
  home = site.env.ANDON_HOME!;
  disk = await mountSmallDisk(home, 'size=160m,nr_inodes=6000');
  writeFileSync(join(disk.outside, 'config.yaml'), 'executor: anthropic\n');
});
afterEach(() => disk.free());
afterAll(async () => {
  await andon('down');
  await disk.close();
  await site.close();
});

it('says that the disk is full at the first start, and starts on a small one', async () => {
  disk.fill();
  expect(await json('up', '--detach')).toMatchObject({ error: { code: 'disk_full' }, exitCode: 1 });
  disk.free();
  expect(await andon('up', '--detach')).toMatchObject({ exitCode: 0 });
});

// The bus starts again after these, just as the next test starts its run.
it.each(['fill', 'useUpInodes'] as const)('starts no run after %s, and names the cause', async (way) => {
  disk[way]();
  expect((await json('run', TICKET, '--repo', site.repo())).error).toEqual({
    code: 'disk_full',
    message: expect.stringMatching(way === 'fill' ? /0 MB free/ : /0 inodes free/),
  });
});

it("keeps the writer's work while it waits for room", async () => {
  const [source, test] = fixTotal();
  site.play({ IMPLEMENT: [[source!, { ...test!, delayMs: 1000 }, wrote()]] });
  const turns = () => site.model.requests.filter(({ role }) => role === 'IMPLEMENT').length;
  const id = await start();
  await eventually(() => turns() === 2);
  disk.fill();
  await eventually(async () => FULL.test(await activityOf(id)), 20_000);
  disk.free();
  expect(await json('wait', id)).toMatchObject({ status: 'ready', attempts: 1 });
  expect(turns()).toBe(3);
});

it('spends no attempt on a check that runs out of room, and goes on once there is more', async () => {
  site.play();
  const big = 'test ! -f test/quantity.test.js || (trap "rm big" EXIT; head -c 150000000 /dev/zero > big)';
  const id = await start({ 'andon.yaml': JSON.stringify({ setup: [], verify: ['node --test', big] }) });
  await eventually(async () => /[1-9]\d+ MB free/.test(await activityOf(id)), 40_000);
  await disk.resize('320m');
  expect(await json('wait', id)).toMatchObject({ status: 'ready', attempts: 1 });
});

it('brings back a database and a bus that the disk has ended', async () => {
  const { pid, databaseUrl } = stack();
  const stored = () =>
    withBus(async (bus) => (await (await bus.jetStream.jetstreamManager()).streams.info(EVENT_STREAM)).state.messages);
  const before = await stored();
  disk.fill();
  await withBus(async (bus) => {
    const event = bus.jetStream.publish('andon.events.a.b', Buffer.alloc(500_000), { timeout: 1000 });
    await expect(event).rejects.toThrow();
  });
  const logged = `SELECT pg_logical_emit_message(true, 'test', repeat('x', 1000000)) FROM generate_series(1, 200)`;
  await expect(withDatabase(databaseUrl, (database) => query(database, logged))).rejects.toThrow();
  expect((await andon('runs')).stderr).toMatch(FULL);

  disk.free();
  await eventually(async () => (await stored().catch(() => 0)) >= before);
  await eventually(async () => (await andon('runs')).exitCode === 0);
  site.play();
  expect(await json('wait', await start())).toMatchObject({ status: 'ready', attempts: 1 });
  expect(stack().pid).toBe(pid);
});

it('leaves no half of a backup or an export, and says why', async () => {
  disk.fill();
  const [backup, exported, doctor] = await Promise.all([
    json('backup', join(home, 'andon.dump')),
    inside('sh', '-c', '"$@" audit export > "$0"', join(home, 'export'), ...BIN),
    json('doctor'),
  ]);
  expect([backup.error?.code, existsSync(join(disk.outside, 'andon.dump'))]).toEqual(['disk_full', false]);
  expect(exported).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/incomplete.*disk is full/) });
  expect(doctor.checks).toContainEqual({ name: 'disk', ok: false, detail: expect.stringMatching(FULL) });
});
