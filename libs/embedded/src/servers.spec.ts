import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { packageRoot } from '@andon/home';
import { buildSync } from 'esbuild';
import { execa } from 'execa';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pRetry from 'p-retry';
import pg from 'pg';
import { startServers } from './servers';

const both = { postgres: true, nats: true };
const onlyPostgres = { postgres: true, nats: false };
const onlyNats = { postgres: false, nats: true };

let scratch;
let folder;
let started;

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'andon-embedded-'));
  folder = join(scratch, `it's a "long" $path ü ${'x'.repeat(120)}`);
  started = [];
});

afterEach(async () => {
  await Promise.all(started.map((servers) => servers.stop()));
  rmSync(scratch, { recursive: true });
});

async function start(which = both, options = {}, at = folder) {
  const servers = await startServers(at, which, options);
  started.push(servers);
  return servers;
}

async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return client
    .query(sql)
    .then((result) => result.rows)
    .finally(() => client.end());
}

async function onBus(url, work) {
  const { host, username, password } = new URL(url);
  const bus = await connect({ servers: host, user: username, pass: password, reconnect: false });
  return work(bus).finally(() => bus.close());
}

const as = (url, username, password) => Object.assign(new URL(url), { username, password }).href;

async function store({ databaseUrl, natsUrl }) {
  await query(databaseUrl, "CREATE TABLE notes AS SELECT 'kept' AS note");
  await onBus(natsUrl, async (bus) => {
    await (await jetstreamManager(bus)).streams.add({ name: 'notes', subjects: ['note'] });
    await jetstream(bus).publish('note', 'kept');
  });
}

async function stored({ databaseUrl, natsUrl }) {
  const message = await onBus(natsUrl, async (bus) =>
    (await jetstreamManager(bus)).streams.getMessage('notes', { seq: 1 }),
  );
  return [(await query(databaseUrl, 'SELECT note FROM notes'))[0].note, message.string()];
}

function serverProcesses() {
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid))
    .flatMap((pid) => {
      try {
        const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
        return command.includes(folder) ? [{ pid: Number(pid), command }] : [];
      } catch {
        return [];
      }
    });
}

test('keeps data and addresses over a restart, and leaves no process', async () => {
  const first = await start();
  await store(first);
  expect(serverProcesses()).toHaveLength(2);
  await first.stop();
  expect(serverProcesses()).toEqual([]);

  const second = await start();
  expect([second.databaseUrl, second.natsUrl]).toEqual([first.databaseUrl, first.natsUrl]);
  expect(await stored(second)).toEqual(['kept', 'kept']);
});

test('admits only those who have a password, and shows it to no other user', async () => {
  const { databaseUrl, natsUrl } = await start();
  await expect(query(as(databaseUrl, 'andon', 'wrong'), 'SELECT 1')).rejects.toThrow('authentication failed');
  await expect(query(as(databaseUrl, 'postgres', 'postgres'), 'SELECT 1')).rejects.toThrow('authentication failed');
  await expect(onBus(as(natsUrl, '', ''), async () => 1)).rejects.toThrow(/authorization/i);

  await query(databaseUrl, "CREATE ROLE step LOGIN PASSWORD 'other'");
  const facts =
    "SELECT current_user, current_setting('fsync') AS fsync, current_setting('listen_addresses') AS address";
  expect(await query(as(databaseUrl, 'step', 'other'), facts)).toEqual([
    { current_user: 'step', fsync: 'on', address: '127.0.0.1' },
  ]);

  const commands = serverProcesses()
    .map(({ command }) => command)
    .join();
  expect(commands).toContain('--jetstream');
  for (const url of [databaseUrl, natsUrl]) expect(commands).not.toContain(new URL(url).password);
  for (const file of ['postgres/access.json', 'nats/access.json', 'nats/server.conf']) {
    expect(statSync(join(folder, file)).mode & 0o777).toBe(0o600);
  }
});

test('starts only the server that is asked for, beside another home', async () => {
  const [one, other] = await Promise.all([start(onlyNats), start(onlyNats, {}, join(scratch, 'other'))]);
  expect(one.databaseUrl).toBeUndefined();
  expect(readdirSync(folder)).toEqual(['nats']);
  expect(new URL(one.natsUrl).port).not.toBe(new URL(other.natsUrl).port);
  expect(new URL(one.natsUrl).password).not.toBe(new URL(other.natsUrl).password);
});

test('refuses a second owner, and stops what it had started for it', async () => {
  const { natsUrl } = await start(onlyNats);
  await expect(start(both, { lockWaitSeconds: 0 })).rejects.toThrow('Another Andon uses the servers');
  expect(serverProcesses()).toHaveLength(1);
  expect(await onBus(natsUrl, async (bus) => bus.info.jetstream)).toBe(true);
});

test('ends the servers when their owner is killed, and starts again with the data', async () => {
  // The owner finds its packages and its installation beside itself.
  for (const name of ['bin', 'node_modules', 'package.json']) symlinkSync(join(packageRoot, name), join(scratch, name));
  const contents = `import { startServers } from '@andon/embedded';
    console.log(JSON.stringify(await startServers(process.env.FOLDER)));`;
  const outfile = join(scratch, 'owner.mjs');
  const external = Object.keys(JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).dependencies);
  buildSync({
    stdin: { contents, resolveDir: packageRoot },
    bundle: true,
    platform: 'node',
    format: 'esm',
    external,
    outfile,
  });
  const owner = execa(process.execPath, [outfile], { env: { FOLDER: folder }, reject: false, stderr: 'inherit' });
  try {
    const [line] = await once(owner.stdout, 'data');
    await store(JSON.parse(line));
    expect(serverProcesses()).toHaveLength(2);
  } finally {
    owner.kill('SIGKILL');
  }

  await pRetry(() => expect(serverProcesses()).toEqual([]), { retries: 200, minTimeout: 100, factor: 1 });
  expect(await stored(await start())).toEqual(['kept', 'kept']);
});

test('tells the owner when a server dies, and recovers although its old pid is in use', async () => {
  const exits = [];
  const first = await start(both, { onExit: (exit) => exits.push(exit) });
  await store(first);
  const pidFile = join(folder, 'postgres/data/postmaster.pid');
  const pidText = readFileSync(pidFile, 'utf8');
  process.kill(parseInt(pidText), 'SIGKILL');
  await pRetry(() => expect(exits).toHaveLength(1), { retries: 200, minTimeout: 50, factor: 1 });
  await first.stop();
  expect(exits).toEqual([{ server: 'postgres', message: expect.stringContaining('SIGKILL') }]);

  const stranger = execa('sleep', ['60'], { reject: false });
  writeFileSync(pidFile, pidText.replace(/\d+/, String(stranger.pid)));
  expect(await stored(await start().finally(() => stranger.kill()))).toEqual(['kept', 'kept']);
});

test('moves to other ports when its own are taken', async () => {
  const first = await start();
  await store(first);
  await first.stop();
  const squatters = [first.databaseUrl, first.natsUrl].map((url) =>
    createServer().listen(Number(new URL(url).port), '127.0.0.1'),
  );
  try {
    await Promise.all(squatters.map((squatter) => once(squatter, 'listening')));
    expect(await stored(await start())).toEqual(['kept', 'kept']);
  } finally {
    for (const squatter of squatters) squatter.close();
  }
});

test('makes new credentials for its data when the old ones are lost', async () => {
  const first = await start();
  await store(first);
  await first.stop();
  rmSync(join(folder, 'postgres/access.json'));
  writeFileSync(join(folder, 'nats/access.json'), '');
  expect(await stored(await start())).toEqual(['kept', 'kept']);
});

test('creates the database again after an interrupted first start', async () => {
  mkdirSync(join(folder, 'postgres/data.unfinished'), { recursive: true });
  writeFileSync(join(folder, 'postgres/data.unfinished/PG_VERSION'), '15\n');
  const { databaseUrl } = await start(onlyPostgres);
  expect(await query(databaseUrl, "SELECT lower('Ü') AS letter")).toEqual([{ letter: 'ü' }]);
});

test('refuses the data of another major version, and leaves it alone', async () => {
  mkdirSync(join(folder, 'postgres/data'), { recursive: true });
  writeFileSync(join(folder, 'postgres/data/PG_VERSION'), '99\n');
  await expect(start(onlyPostgres)).rejects.toThrow(
    /belongs to PostgreSQL 99, and this machine has \d+\. .*pg_upgrade/,
  );
  expect(readdirSync(join(folder, 'postgres/data'))).toEqual(['PG_VERSION']);
});

test("shows the server's own words when it cannot start", async () => {
  mkdirSync(join(folder, 'nats'), { recursive: true });
  writeFileSync(join(folder, 'nats/jetstream'), 'a file where the store belongs');
  await expect(start(onlyNats)).rejects.toThrow(/nats-server did not start.*server\.log.*storage directory/s);
});
