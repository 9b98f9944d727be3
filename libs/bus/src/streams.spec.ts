import { startServers } from '@andon/embedded';
import { eventually, startTestServers, temporaryFolder, writeFiles } from '@andon/testing';
import { execa } from 'execa';
import getPort from 'get-port';
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Bus, ensureStreams, EVENT_STREAM, queuedPointers, trimEvents, WORK_STREAM } from '.';

let servers: Awaited<ReturnType<typeof startTestServers>>;
let bus: Bus;

beforeAll(async () => {
  servers = await startTestServers();
  bus = await Bus.connect(servers.natsUrl, 'test');
});
afterAll(async () => {
  await bus.close();
  await servers.stop();
});

// A hundred events take 95,000 bytes.
it.each([
  ['an empty stream', 0, { max_bytes: 100_000 }, 0],
  ['a stream with room', 80, { max_bytes: 100_000 }, 80],
  ['a stream that is nearly full', 100, { max_bytes: 100_000 }, 90],
  ['a stream without a limit', 100, { max_bytes: -1 }, 100],
  ['a stream that an operator told to keep its oldest', 100, { max_bytes: 100_000, discard: 'new' }, 100],
])('trims %s of %i events to its newest, if at all', async (_, count, config, left) => {
  await ensureStreams(bus);
  const { streams } = await bus.jetStream.jetstreamManager();
  await streams.update(EVENT_STREAM, config as never);
  for (let index = 0; index < count; index += 1) await bus.jetStream.publish('andon.events.a.b', 'x'.repeat(904));

  await trimEvents(bus);
  const { state } = await streams.info(EVENT_STREAM);
  await streams.delete(EVENT_STREAM);
  expect([state.messages, state.last_seq]).toEqual([left, count]);
});

it('delivers work again after the work stream has lost its sequence number', async () => {
  const folder = temporaryFolder();
  async function withOwnBus(work: (own: Bus) => Promise<void>) {
    const { natsUrl, stop } = await startServers(folder, { postgres: false, nats: true });
    const own = await Bus.connect(natsUrl, 'test');
    await work(own).finally(() => own.close().then(stop));
  }
  async function passOne({ jetStream }: Bus) {
    await jetStream.publish('andon.work.coder', 'a step');
    return (await (await jetStream.consumers.get(WORK_STREAM, 'coder')).next({ expires: 5000 }))?.ackAck();
  }

  await withOwnBus(async (own) => {
    await ensureStreams(own);
    for (let count = 0; count < 5; count += 1) await passOne(own);
  });
  // As a write to a full disk leaves them.
  const files = join(folder, 'nats/jetstream/ANDON/streams', WORK_STREAM, 'msgs');
  for (const name of readdirSync(files)) truncateSync(join(files, name));

  await withOwnBus(async (own) => {
    expect((await queuedPointers(own)).has('coder')).toBe(false);
    await ensureStreams(own);
    expect(await passOne(own)).toBe(true);
  });
});

it('keeps fewer events on a server whose disk is small', async () => {
  const [cwd, port] = [temporaryFolder(), await getPort({ host: '127.0.0.1' })];
  writeFiles(cwd, { conf: `listen: 127.0.0.1:${port}\njetstream { store_dir: "${cwd}", max_file_store: 20MB }` });
  const server = execa('nats-server', ['--config', 'conf'], { cwd, reject: false });
  try {
    const small = await eventually(() => Bus.connect(`nats://127.0.0.1:${port}`, 'test').catch(() => undefined));
    const { streams } = await small.jetStream.jetstreamManager();
    const info = ensureStreams(small).then(() => streams.info(EVENT_STREAM));
    expect((await info.finally(() => small.close())).config.max_bytes).toBe(16 * 2 ** 20);
  } finally {
    server.kill();
    await server;
  }
});
