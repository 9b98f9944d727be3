import { Bus, ensureStreams } from '@andon/bus';
import { embeddedNatsUrl, startServers, type NatsUser } from '@andon/embedded';
import { eventually, temporaryFolder } from '@andon/testing';
import { connect } from '@nats-io/transport-node';
import { jetstream } from '@nats-io/jetstream';

let stop: () => Promise<void>;
let natsUrl: string;
let owner: Bus;
const opened: { close(): Promise<void> }[] = [];
/** Every subject in the engine's account that has had a message. */
const heard: string[] = [];

async function as(user: NatsUser) {
  const { port, password } = new URL(embeddedNatsUrl(natsUrl, user));
  const inboxPrefix = user === 'watcher' ? undefined : `_INBOX_${user}`;
  const connection = await connect({ servers: `127.0.0.1:${port}`, user, pass: password, inboxPrefix });
  opened.push(connection);
  return connection;
}

const streams = async () => (await owner.jetStream.jetstreamManager()).streams;
const stored = async (stream: string) => (await (await streams()).info(stream)).state.messages;
const pullOf = (service: string) => `$JS.API.CONSUMER.MSG.NEXT.ANDON_WORK.${service}`;

beforeAll(async () => {
  ({ natsUrl, stop } = await startServers(temporaryFolder(), { postgres: false, nats: true }));
  opened.push((owner = await Bus.connect(natsUrl, 'owner')));
  await ensureStreams(owner);
  owner.connection.subscribe('andon.>', { callback: (_, { subject }) => void heard.push(subject) });
  const answer = (text: string) => ({ callback: (_, message) => void message.respond(text) });
  const [engine, api, delivery] = await Promise.all([as('engine'), as('api'), as('delivery')]);
  for (const kind of ['claims', 'results', 'heartbeats', 'poison'])
    engine.subscribe(`andon.${kind}.*`, answer('engine'));
  api.subscribe('andon.credentials.*', answer('a secret'));
  delivery.subscribe('andon.notices', answer('delivery'));
  await Promise.all([owner.connection, engine, api, delivery].map((connection) => connection.flush()));
});

afterAll(async () => {
  await Promise.all(opened.map((connection) => connection.close()));
  await stop();
});

it('lets each service do its own job', async () => {
  const [coder, api, engine] = await Promise.all([as('coder'), as('api'), as('engine')]);
  const answerTo = async (from, subject: string) => (await from.request(subject, '', { timeout: 20_000 })).string();
  for (const kind of ['claims', 'results', 'heartbeats', 'poison'])
    expect(await answerTo(coder, `andon.${kind}.coder`)).toBe('engine');
  expect(await answerTo(coder, 'andon.credentials.coder')).toBe('a secret');
  expect(await answerTo(api, 'andon.notices')).toBe('delivery');

  await jetstream(engine).publish('andon.work.coder', 'a step');
  const work = await coder.request(pullOf('coder'), '1', { timeout: 20_000, noMux: true });
  expect(work.string()).toBe('a step');
  coder.publish(work.reply!, '+ACK');
  await eventually(async () => (await stored('ANDON_WORK')) === 0);
});

it.each<[NatsUser, string]>([
  ['coder', 'andon.results.reviewer'],
  ['coder', 'andon.claims.reviewer'],
  ['coder', 'andon.heartbeats.reviewer'],
  ['coder', 'andon.credentials.delivery'],
  ['coder', 'andon.commands'],
  ['coder', 'andon.records'],
  ['coder', 'andon.notices'],
  ['coder', 'andon.events.run-0000000000.run.readied'],
  ['coder', 'andon.work.delivery'],
  ['coder', 'andon.work.coder'],
  ['coder', '_INBOX_reviewer.any'],
  ['coder', pullOf('reviewer')],
  ['coder', '$JS.ACK.ANDON_WORK.reviewer.1.1.1.1.1'],
  ['coder', '$JS.API.STREAM.MSG.GET.ANDON_WORK'],
  ['coder', '$JS.API.STREAM.PURGE.ANDON_EVENTS'],
  ['coder', '$JS.API.CONSUMER.CREATE.ANDON_WORK.coder.andon.work.coder'],
  ['api', 'andon.results.reviewer'],
  ['api', 'andon.events.run-0000000000.run.readied'],
  ['api', '$JS.API.STREAM.CREATE.ANDON_CHECKPOINT'],
  ['api', '$JS.API.STREAM.UPDATE.ANDON_CHECKPOINT'],
  ['engine', 'andon.results.reviewer'],
  ['engine', 'andon.credentials.delivery'],
  ['watcher', 'andon.commands'],
  ['watcher', '$JS.API.STREAM.DELETE.ANDON_EVENTS'],
])('does not let %s publish on %s', async (user, subject) => {
  const sending = (await as(user)).request(subject, '{}', { timeout: 20_000 });
  await expect(sending).rejects.toThrow(/Permissions Violation for Publish/);
});

it.each<[NatsUser, string]>([
  ['coder', '>'],
  ['coder', '_INBOX.>'],
  ['coder', '_INBOX_reviewer.>'],
  ['coder', '_R_.>'],
  ['coder', 'andon.work.reviewer'],
  ['coder', 'andon.credentials.*'],
  ['coder', 'andon.claims.reviewer'],
  ['engine', 'andon.credentials.delivery'],
  ['engine', '_R_.>'],
  ['watcher', '_INBOX_api.>'],
  ['watcher', 'andon.credentials.*'],
])('does not let %s listen on %s', async (user, subject) => {
  const subscription = (await as(user)).subscribe(subject);
  expect(String(await subscription.closed)).toMatch(/Permissions Violation for Subscription/);
});

it('keeps a reply that a coder addresses to another subject from arriving there', async () => {
  const coder = await as('coder');
  await owner.jetStream.publish('andon.events.run-0000000000.run.requested', '{}');
  const targets = [
    'andon.results.reviewer',
    'andon.commands',
    'andon.work.delivery',
    'andon.events.run-0000000000.run.readied',
    '$JS.API.STREAM.PURGE.ANDON_EVENTS',
  ];
  const [events, before] = [await stored('ANDON_EVENTS'), heard.length];
  const sendAll = (from: typeof coder, reply: string) => {
    from.publish('andon.claims.coder', '', { reply });
    from.publish(pullOf('coder'), '{"no_wait":true}', { reply });
  };
  for (const reply of targets) sendAll(coder, reply);
  // Each responder answers in order, so these come after all the others.
  await coder.request('andon.claims.coder', '', { timeout: 20_000 });
  await coder.request(pullOf('coder'), '{"no_wait":true}', { timeout: 20_000 });
  await owner.connection.flush();
  expect(new Set(heard.slice(before))).toEqual(new Set(['andon.claims.coder']));
  expect([await stored('ANDON_EVENTS'), await stored('ANDON_WORK')]).toEqual([events, 0]);

  // Within one account the same request does arrive, which is why a coder has its own.
  sendAll(owner.connection, targets[0]!);
  await eventually(() => heard.slice(before).includes(targets[0]!));
});

it('lets a watcher replay the events with an ordinary client', async () => {
  await owner.jetStream.publish('andon.events.run-1111111111.run.requested', 'first');
  const watcher = jetstream(await as('watcher'));
  const consumer = await watcher.consumers.get('ANDON_EVENTS', { filter_subjects: 'andon.events.run-1111111111.>' });
  expect((await consumer.next())?.string()).toBe('first');
});
