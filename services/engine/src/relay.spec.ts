import { Bus, EVENT_STREAM } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { eventually, startTestServers } from '@andon/testing';
import { AckPolicy } from '@nats-io/jetstream';
import { start } from '.';
import { times } from '../test/engines';

const RECORDS = 5000;
const OLD_EVENTS = 100;

it('trims a stream that is nearly full, and costs a watcher none of the events that stay', async () => {
  const servers = await startTestServers();
  const [engine, bus] = [await start({ ...servers, env: {} }), await Bus.connect(servers.natsUrl, 'test')];
  try {
    const { streams, consumers } = await bus.jetStream.jetstreamManager();
    await streams.update(EVENT_STREAM, { max_bytes: 100e6 });
    await times(OLD_EVENTS, () => bus.jetStream.publish(subjects.event('old', 'thing.happened'), Buffer.alloc(900e3)));
    const record = () => bus.ask(subjects.records, { stream: 'new', type: 'thing.happened', actor: 'test', data: {} });
    for (let round = 0; round < 4; round += 1) await times(RECORDS / 5, record);

    await consumers.add(EVENT_STREAM, {
      durable_name: 'watcher',
      ack_policy: AckPolicy.None,
      filter_subject: subjects.event('new', '>'),
    });
    const watcher = await bus.jetStream.consumers.get(EVENT_STREAM, 'watcher');
    const seen = [];
    async function watch(count: number) {
      for await (const message of await watcher.fetch({ max_messages: count, expires: 20_000 }))
        seen.push(message.json<any>().data.seq);
    }
    await watch(2000);

    await times(RECORDS / 5, record);
    await eventually(async () => (await streams.info(EVENT_STREAM)).state.first_seq > OLD_EVENTS, 20_000);
    await watch(3000);
    expect(seen).toEqual(Array.from({ length: RECORDS }, (_, index) => index + 1));
  } finally {
    await Promise.all([engine.stop(), bus.close()]);
    await servers.stop();
  }
});
