import { Bus, ensureStreams, serveWatchers } from '@andon/bus';
import { embeddedNatsUrl, startServers, type NatsUser } from '@andon/embedded';
import { SUPPORT_SERVICES } from '@andon/run';
import { eventually, temporaryFolder } from '@andon/testing';
import { connect } from '@nats-io/transport-node';
import { AckPolicy, jetstream, jetstreamManager } from '@nats-io/jetstream';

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
  const enginesBus = await Bus.connect(embeddedNatsUrl(natsUrl, 'engine'), 'engine');
  opened.push(enginesBus);
  serveWatchers(enginesBus);
  await Promise.all(
    [owner.connection, enginesBus.connection, engine, api, delivery].map((connection) => connection.flush()),
  );
});

afterAll(async () => {
  await Promise.all(opened.map((connection) => connection.close()));
  await stop();
});

it('lets each service do its own job', async () => {
  const [coder, intake, engine] = await Promise.all([as('coder'), as('intake'), as('engine')]);
  const answerTo = async (from, subject: string) => (await from.request(subject, '', { timeout: 20_000 })).string();
  for (const kind of ['claims', 'results', 'heartbeats', 'poison'])
    expect(await answerTo(coder, `andon.${kind}.coder`)).toBe('engine');
  expect(await answerTo(coder, 'andon.credentials.coder')).toBe('a secret');
  expect(await answerTo(intake, 'andon.notices')).toBe('delivery');

  await jetstream(engine).publish('andon.work.coder', 'a step');
  const work = await coder.request(pullOf('coder'), '1', { timeout: 20_000, noMux: true });
  expect(work.string()).toBe('a step');
  coder.publish(work.reply!, '+ACK');
  await eventually(async () => (await stored('ANDON_WORK')) === 0);
});

it.each(SUPPORT_SERVICES)('lets %s answer the API', async (service) => {
  const [own, api] = await Promise.all([as(service), as('api')]);
  own.subscribe(`andon.requests.${service}.any`, { callback: (_, message) => void message.respond(service) });
  await own.flush();
  expect((await api.request(`andon.requests.${service}.any`, '', { timeout: 20_000 })).string()).toBe(service);
});

it.each<[NatsUser, string]>([
  ['coder', 'andon.results.reviewer'],
  ['coder', 'andon.claims.reviewer'],
  ['coder', 'andon.heartbeats.reviewer'],
  ['coder', 'andon.credentials.delivery'],
  ['coder', 'andon.commands'],
  ['coder', 'andon.records'],
  ['coder', 'andon.notices'],
  ['api', 'andon.notices'],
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
  ['intake', 'andon.checkpoints'],
  ['intake', 'andon.credentials.scorer'],
  ['intake', 'andon.requests.signer.restart'],
  ['scorer', 'andon.commands'],
  ['scorer', 'andon.credentials.intake'],
  ['scorer', 'andon.checkpoints'],
  ['signer', 'andon.commands'],
  ['api', 'andon.checkpoints'],
  ['api', 'andon.notices'],
  ['signer', 'andon.credentials.signer'],
  ['signer', '$JS.API.STREAM.UPDATE.ANDON_CHECKPOINT'],
  ['coder', 'andon.requests.signer.restart'],
  ['engine', 'andon.requests.signer.restart'],
  ['engine', 'andon.results.reviewer'],
  ['engine', 'andon.credentials.delivery'],
  ['watcher', 'andon.commands'],
  ['watcher', '$JS.API.STREAM.DELETE.ANDON_EVENTS'],
  ['watcher', '$JS.API.CONSUMER.DELETE.ANDON_WORK.coder'],
  ['watcher', '$JS.ACK.ANDON_WORK.coder.1.1.1.1.1'],
  ['watcher', pullOf('coder')],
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
  ['engine', '_INBOX_scorer.>'],
  ['scorer', '_INBOX_intake.>'],
  ['scorer', 'andon.requests.signer.>'],
  ['intake', 'andon.credentials.*'],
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

describe('a watcher', () => {
  const CREATE = '$JS.API.CONSUMER.CREATE.ANDON_EVENTS';
  const TARGETS = [
    '$JS.API.STREAM.PURGE.ANDON_EVENTS',
    '$JS.API.STREAM.DELETE.ANDON_EVENTS',
    '$JS.API.CONSUMER.DELETE.ANDON_WORK.coder',
    pullOf('coder'),
    'andon.commands',
    'andon.checkpoints',
    'andon.work.delivery',
    'andon.events.run-0000000000.run.readied',
  ];
  const consumers = async () => (await owner.jetStream.jetstreamManager()).consumers;
  const answerTo = async (subject: string, body: unknown) =>
    (await (await as('watcher')).request(subject, JSON.stringify(body), { timeout: 20_000 })).json<any>();

  beforeAll(() => owner.jetStream.publish('andon.events.run-2222222222.run.requested', '{}'));

  it('follows the events live, and replays them through a consumer that pushes', async () => {
    const watcher = await as('watcher');
    const got: string[] = [];
    const note = (way: string) => ({ callback: (_, message) => void got.push(`${way} ${message.string()}`) });
    watcher.subscribe('andon.events.run-3333333333.>', note('live'));
    await watcher.flush();
    await owner.jetStream.publish('andon.events.run-3333333333.run.requested', 'an event');

    watcher.subscribe('_INBOX.mine', note('pushed'));
    const config = { deliver_subject: '_INBOX.mine', filter_subject: 'andon.events.run-3333333333.>' };
    await (await jetstreamManager(watcher)).consumers.add('ANDON_EVENTS', { ...config, ack_policy: AckPolicy.None });
    await eventually(() => got.length === 2);
    expect(got).toEqual(['live an event', 'pushed an event']);
  });

  it('keeps its place in a durable consumer, which it can change and delete', async () => {
    const manager = await jetstreamManager(await as('watcher'));
    expect(await manager.streams.find('andon.events.>')).toBe('ANDON_EVENTS');
    await manager.consumers.add('ANDON_EVENTS', { durable_name: 'mine', ack_policy: AckPolicy.Explicit });
    await manager.consumers.update('ANDON_EVENTS', 'mine', { description: 'For the dashboard', max_ack_pending: 5 });
    const message = await (await jetstream(await as('watcher')).consumers.get('ANDON_EVENTS', 'mine')).next();
    await message!.ackAck();
    await eventually(async () => (await manager.consumers.info('ANDON_EVENTS', 'mine')).ack_floor.stream_seq > 0);
    expect(await manager.consumers.delete('ANDON_EVENTS', 'mine')).toBe(true);
  });

  it.each([
    ...TARGETS.map((subject) => ({ deliver_subject: subject })),
    { Deliver_Subject: 'andon.checkpoints' },
    { deliver_ſubject: 'andon.checkpoints' },
    { deliver_subject: '_INBOX_api.any' },
    { direct: true, deliver_subject: '_INBOX.mine' },
  ])('gets no consumer with %j', async (config) => {
    const answer = await answerTo(CREATE, { stream_name: 'ANDON_EVENTS', config: { ack_policy: 'none', ...config } });
    expect(answer.error).toMatchObject({ code: 403 });
  });

  it('cannot hide a second configuration behind the first', async () => {
    const [config, Config] = [{ ack_policy: 'none' }, { deliver_subject: 'andon.checkpoints' }];
    const answer = await answerTo(CREATE, { stream_name: 'ANDON_EVENTS', config, Config });
    expect(answer.config?.deliver_subject).toBeUndefined();
  });

  it.each([null, '', {}])('is told that %j asks for no consumer', async (body) => {
    expect((await answerTo(CREATE, body)).error).toMatchObject({ code: 403 });
  });

  it("neither changes nor deletes an operator's consumer", async () => {
    const config = { durable_name: 'archive', ack_policy: AckPolicy.Explicit };
    const before = await (await consumers()).add('ANDON_EVENTS', config);
    const request = { stream_name: 'ANDON_EVENTS', config: { ...before.config, max_ack_pending: 1 } };
    await answerTo('$JS.API.CONSUMER.DURABLE.CREATE.ANDON_EVENTS.archive', request);
    await answerTo(`${CREATE}.archive`, request);
    await answerTo(CREATE, { ...request, config: { ...request.config, durable_name: undefined, name: 'archive' } });
    // The server goes by the name in the subject.
    const misnamed = { ...request, config: { ...request.config, durable_name: undefined, name: 'other' } };
    await answerTo(`${CREATE}.archive`, misnamed);
    await expect(
      (await jetstreamManager(await as('watcher'))).consumers.delete('ANDON_EVENTS', 'archive'),
    ).rejects.toThrow();
    expect((await (await consumers()).info('ANDON_EVENTS', 'archive')).config).toEqual(before.config);
  });

  it('has nothing published for it by naming a subject for the reply', async () => {
    const watcher = await as('watcher');
    await (await jetstreamManager(watcher)).consumers.add('ANDON_EVENTS', { name: 'pull', ack_policy: AckPolicy.None });
    const requests = {
      '$JS.API.INFO': '',
      '$JS.API.STREAM.INFO.ANDON_EVENTS': '',
      '$JS.API.CONSUMER.MSG.NEXT.ANDON_EVENTS.pull': '{"no_wait":true}',
      '$JS.API.CONSUMER.DELETE.ANDON_EVENTS.none': '',
    };
    const state = () => Promise.all(['ANDON_EVENTS', 'ANDON_WORK', 'ANDON_CHECKPOINT'].map(stored));
    const [before, heardBefore] = [await state(), heard.length];
    for (const [subject, body] of Object.entries(requests)) {
      for (const reply of TARGETS) watcher.publish(subject, body, { reply });
      await watcher.request(subject, body, { timeout: 20_000, noMux: true });
    }
    expect(await state()).toEqual(before);
    expect(heard.slice(heardBefore).filter((subject) => TARGETS.includes(subject))).toEqual([]);
    await (await consumers()).info('ANDON_WORK', 'coder');
  });
});
