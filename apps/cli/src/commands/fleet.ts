import { homeOf, Refusal } from '@andon/home';
import type { Command } from 'commander';
import { randomBytes } from 'node:crypto';
import { print, printJson } from '../terminal/output';
import { command, JSON_OPTION, type JsonOption } from './define';

const OTHER_SECRETS = [
  'ANDON_NATS_ROUTE_PASSWORD',
  'ANDON_DATABASE_PASSWORD',
  'ANDON_STEP_DATABASE_PASSWORD',
  'ANDON_TOKEN',
  'ANDON_CREDENTIALS_KEY',
];

const secrets = command('secrets', 'Print new passwords and keys for a fleet, as a file of variables', {
  examples: ['(umask 077 && andon fleet secrets > .env)'],
}).action(async () => {
  const [{ NATS_USERS }, { passwordVariableOf }] = await Promise.all([
    import('@andon/embedded'),
    import('@andon/host/logins'),
  ]);
  // nats-server parses a variable's value, and one that starts with a digit must be a number.
  const lines = [...NATS_USERS.map(passwordVariableOf), ...OTHER_SECRETS].map(
    (name) => `${name}=k${randomBytes(32).toString('hex')}`,
  );
  print(...lines, `ANDON_AUDIT_KEY=${randomBytes(32).toString('base64')}`);
});

const natsConfig = command('nats-config', "Print the users and their rights, for a NATS server's configuration", {
  more: 'It holds no secret: the server reads each password from the variable that `andon fleet secrets` names.',
  examples: ['andon fleet nats-config > andon.conf && nats-server --jetstream --config andon.conf'],
}).action(async () => {
  const [{ natsAccounts }, { passwordVariableOf }] = await Promise.all([
    import('@andon/embedded'),
    import('@andon/host/logins'),
  ]);
  print('# Printed by `andon fleet nats-config`.', natsAccounts((user) => `$${passwordVariableOf(user)}`).trimEnd());
});

const prepare = command('prepare', "Migrate the database, and create the step services' role", {
  more: 'The role is the user in ANDON_STEP_DATABASE_URL. Without that, it gets a name and password, and its URL is printed.',
  examples: ['ANDON_DATABASE_URL=postgres://andon@db/andon andon fleet prepare'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const { env } = process;
    const [{ outsideServer }, { prepareFor, stepDatabaseUrl }, store] = await Promise.all([
      import('@andon/host/outside-servers'),
      import('@andon/host/database'),
      import('@andon/store'),
    ]);
    const database = await outsideServer('database', env);
    if (!database) throw new Refusal('bad_setting', "Set ANDON_DATABASE_URL to the fleet's database, as its owner.");
    await prepareFor('operator', database.url);
    await store.withDatabase(database.url, store.ensureReadModels);
    const url = await stepDatabaseUrl(database.url, env);
    // A job's output is kept in logs, so a password that the operator has already is not repeated.
    const printed = env.ANDON_STEP_DATABASE_URL ? null : url;
    if (json) return printJson({ stepDatabaseUrl: printed });
    print(
      `The database is ready. Step services take this as their ANDON_DATABASE_URL:`,
      printed ?? 'ANDON_STEP_DATABASE_URL',
    );
  });

const watcherUrl = command('watcher-url', 'Print a NATS address that can follow and replay the events', {
  examples: ['nats --server "$(andon fleet watcher-url)" subscribe \'andon.events.>\''],
}).action(async () => {
  const { env } = process;
  const [{ runningStack }, { natsUrlOf }] = await Promise.all([
    import('@andon/host/record'),
    import('@andon/host/logins'),
  ]);
  const bus = env.ANDON_NATS_URL ? { natsUrl: env.ANDON_NATS_URL, ownBus: false } : runningStack(homeOf(env));
  if (bus && (bus.ownBus || env.ANDON_NATS_WATCHER_PASSWORD?.trim())) return print(natsUrlOf('watcher', bus, env));
  throw new Refusal(
    'no_servers',
    'Start the services with `andon up --detach`, or set ANDON_NATS_URL and ANDON_NATS_WATCHER_PASSWORD.',
  );
});

const schemas = command('schemas', 'Print the JSON Schema of the published events', {
  examples: ['andon fleet schemas > events.schema.json'],
}).action(async () => printJson((await import('@andon/protocol')).eventSchemas()));

export const fleet: Command = command('fleet', 'Set up servers for services on many hosts', {
  examples: ['andon fleet secrets > .env', 'andon fleet nats-config > andon.conf', 'andon fleet prepare'],
});
for (const each of [secrets, natsConfig, prepare, watcherUrl, schemas]) {
  fleet.addCommand(each.exitOverride().configureOutput({ outputError: () => undefined }));
}
