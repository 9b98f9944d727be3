import { startTestServers } from '@andon/testing';
import { Bus, ensureStreams, EVENT_STREAM, trimEvents } from '.';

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
