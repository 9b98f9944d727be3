import { inboxOf, subjects } from '@andon/protocol';
import { SERVICES, stepServiceSchema, SUPPORT_SERVICES, type StepService, type SupportService } from '@andon/run';

/** One for each service, and one for people and programs that follow the events. */
export const NATS_USERS = [...SERVICES, 'watcher'] as const;
export type NatsUser = (typeof NATS_USERS)[number];

const MAIN = 'ANDON';
const WATCHERS = `${MAIN}_WATCHER`;
const STEPS = stepServiceSchema.options;
const EVENTS = subjects.event('*', '>');

const accountOf = (service: StepService): string => `${MAIN}_${service.toUpperCase()}`;
const inbox = (user: NatsUser): string => `${inboxOf(user)}.>`;
const pull = (service: StepService): string => `$JS.API.CONSUMER.MSG.NEXT.ANDON_WORK.${service}`;

const reportsOf = (service: StepService | '*'): string[] => [
  subjects.claims(service),
  subjects.results(service),
  subjects.credentials(service),
  subjects.poison(service),
];

/** All that a step service may send. */
const requestsOf = (service: StepService): string[] => [
  ...reportsOf(service),
  subjects.heartbeats(service),
  pull(service),
  `$JS.ACK.ANDON_WORK.${service}.>`,
];

const API = '$JS.API.';
const onStream = (stream: string, calls: string[]): string[] =>
  calls.flatMap((call) => [`${API}${call}.${stream}`, `${API}${call}.${stream}.>`]);
const reading = (stream: string): string[] => [
  `${API}INFO`,
  ...onStream(stream, ['STREAM.INFO', 'STREAM.MSG.GET', 'DIRECT.GET']),
];

const { commands, records, notices, checkpoints } = subjects;
const requestsTo = (service: SupportService | '*'): string => subjects.request(service, '>');

/** What a watcher asks of JetStream itself. */
const WATCHER_READS = [
  ...reading('ANDON_EVENTS'),
  ...onStream('ANDON_EVENTS', ['CONSUMER.INFO', 'CONSUMER.MSG.NEXT']),
  `${API}STREAM.NAMES`,
  '$JS.ACK.ANDON_EVENTS.>',
  '$JS.FC.ANDON_EVENTS.>',
];
/** What goes to an engine in JetStream's place. */
const WATCHER_CHANGES = onStream('ANDON_EVENTS', ['CONSUMER.CREATE', 'CONSUMER.DURABLE.CREATE', 'CONSUMER.DELETE']);
const WATCHER_HEARS = ['_INBOX.>', 'andon.events.>'];
const atEngine = (subject: string): string => subjects.watchers(subject.slice(API.length));

/** It may answer only into the API's inbox. `allow_responses` would let a request choose the subject, and expires. */
const supportRights = (service: SupportService, sends: string[], hears: string[] = []): object => ({
  publish: { allow: [inbox('api'), ...sends] },
  subscribe: { allow: [inbox(service), requestsTo(service), ...hears] },
});

/** These hold the database owner's login, and share one account. */
const MAIN_RIGHTS = {
  engine: {
    publish: { deny: [...reportsOf('*'), commands, records, notices, checkpoints, requestsTo('*')] },
    // Replies to other accounts travel under _R_, and some hold credentials.
    subscribe: {
      deny: [subjects.credentials('*'), requestsTo('*'), inbox('api'), ...SUPPORT_SERVICES.map(inbox), '_R_.>'],
    },
  },
  api: {
    publish: { allow: [commands, records, requestsTo('*')] },
    subscribe: { allow: [inbox('api'), EVENTS, subjects.credentials('*')] },
    allow_responses: true,
  },
  intake: supportRights('intake', [commands, records, notices, subjects.credentials('intake')], [EVENTS]),
  scorer: supportRights('scorer', [records, subjects.credentials('scorer')]),
  signer: supportRights(
    'signer',
    [records, checkpoints, ...reading('ANDON_CHECKPOINT')],
    [subjects.event('*', 'run.*')],
  ),
};

const block = (name: string, lines: string[], [open, close] = '{}'): string[] => [
  `${name} ${open}`,
  ...lines.map((line) => `  ${line}`),
  `${close}`,
];
const list = (name: string, items: (string | object)[]): string[] =>
  block(
    `${name}:`,
    items.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))),
    '[]',
  );

/**
 * The `accounts` block of a server's configuration. `passwordOf` gives a quoted text or a `$VARIABLE`.
 *
 * Permissions alone would not do. A request may name any subject for its reply, and the server or the engine then
 * publishes there with its own rights. So each step service, and the watcher, has an account to itself, which such
 * replies never leave.
 */
export function natsAccounts(passwordOf: (user: NatsUser) => string, moreMainUsers: object[] = []): string {
  const login = (user: NatsUser, permissions: object): string =>
    `{ user: ${user}, password: ${passwordOf(user)}, permissions: ${JSON.stringify(permissions)} }`;

  const stepAccount = (service: StepService): string[] => {
    const serves = service === 'delivery' ? [subjects.notices] : [];
    const rights = {
      publish: { allow: requestsOf(service) },
      subscribe: { allow: [inbox(service), ...serves] },
      allow_responses: serves.length > 0,
    };
    const imports = requestsOf(service).map((subject) => ({ service: { account: MAIN, subject } }));
    const exports = serves.map((subject) => ({ service: subject, accounts: [MAIN] }));
    return block(accountOf(service), [
      ...list('users', [login(service, rights)]),
      ...list('imports', imports),
      ...(exports.length > 0 ? list('exports', exports) : []),
    ]);
  };
  const exportsTo = (service: StepService): object[] =>
    requestsOf(service).map((subject) => ({
      service: subject,
      accounts: [accountOf(service)],
      ...(subject === pull(service) && { response_type: 'stream' }),
    }));

  const watcherRights = {
    publish: { allow: [...WATCHER_READS, ...WATCHER_CHANGES] },
    subscribe: { allow: WATCHER_HEARS },
  };
  const watchers = block(WATCHERS, [
    ...list('users', [login('watcher', watcherRights)]),
    ...list('imports', [
      ...WATCHER_READS.map((subject) => ({ service: { account: MAIN, subject } })),
      ...WATCHER_CHANGES.map((to) => ({ service: { account: MAIN, subject: atEngine(to) }, to })),
      ...WATCHER_HEARS.map((subject) => ({ stream: { account: MAIN, subject } })),
    ]),
  ]);
  const toWatchers = [
    ...WATCHER_READS.map((service) => ({ service, ...(service.includes('.NEXT.') && { response_type: 'stream' }) })),
    { service: subjects.watchers('>') },
    ...WATCHER_HEARS.map((stream) => ({ stream })),
  ].map((exported) => ({ ...exported, accounts: [WATCHERS] }));

  const users = (['engine', 'api', ...SUPPORT_SERVICES] as const).map((user) => login(user, MAIN_RIGHTS[user]));
  const main = block(MAIN, [
    'jetstream: enabled',
    ...list('users', [...users, ...moreMainUsers]),
    ...list('exports', [...STEPS.flatMap(exportsTo), ...toWatchers]),
    ...list('imports', [{ service: { account: accountOf('delivery'), subject: subjects.notices } }]),
  ]);
  return `${block('accounts', [...main, ...STEPS.flatMap(stepAccount), ...watchers]).join('\n')}\n`;
}
