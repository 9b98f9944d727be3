import { inboxOf, subjects } from '@andon/protocol';
import { SERVICES, stepServiceSchema, type StepService } from '@andon/run';

/** One for each service, and one for people and programs that follow the events. */
export const NATS_USERS = [...SERVICES, 'watcher'] as const;
export type NatsUser = (typeof NATS_USERS)[number];

const MAIN = 'ANDON';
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

const onStream = (stream: string, calls: string[]): string[] => [
  '$JS.API.INFO',
  ...calls.flatMap((call) => [`$JS.API.${call}.${stream}`, `$JS.API.${call}.${stream}.>`]),
];

const FROM_API = [subjects.commands, subjects.records, subjects.notices, subjects.checkpoints];
const CONSUMING = ['CREATE', 'DURABLE.CREATE', 'INFO', 'DELETE', 'MSG.NEXT'].map((call) => `CONSUMER.${call}`);
const READING = ['STREAM.INFO', 'STREAM.MSG.GET', 'DIRECT.GET'];

const MAIN_RIGHTS = {
  engine: {
    publish: { deny: [...reportsOf('*'), ...FROM_API] },
    // Replies to other accounts travel under _R_, and some hold credentials.
    subscribe: { deny: [subjects.credentials('*'), inbox('api'), '_R_.>'] },
  },
  api: {
    publish: { allow: [...FROM_API, ...onStream('ANDON_CHECKPOINT', READING)] },
    subscribe: { allow: [inbox('api'), EVENTS, subjects.credentials('*')] },
    allow_responses: true,
  },
  watcher: {
    publish: {
      allow: [
        ...onStream('ANDON_EVENTS', [...READING, ...CONSUMING]),
        '$JS.API.STREAM.NAMES',
        '$JS.ACK.ANDON_EVENTS.>',
        '$JS.FC.ANDON_EVENTS.>',
      ],
    },
    subscribe: { allow: ['_INBOX.>', 'andon.events.>'] },
  },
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
 * publishes there with its own rights. So each step service has an account to itself, which such replies never leave.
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

  const users = (['engine', 'api', 'watcher'] as const).map((user) => login(user, MAIN_RIGHTS[user]));
  const main = block(MAIN, [
    'jetstream: enabled',
    ...list('users', [...users, ...moreMainUsers]),
    ...list('exports', STEPS.flatMap(exportsTo)),
    ...list('imports', [{ service: { account: accountOf('delivery'), subject: subjects.notices } }]),
  ]);
  return `${block('accounts', [...main, ...STEPS.flatMap(stepAccount)]).join('\n')}\n`;
}
