import type { Command } from 'commander';
import { print, printJson } from '../terminal/output';
import { command, JSON_OPTION, type JsonOption, withSubcommands } from './define';

const host = (): Promise<typeof import('@andon/host/fleet')> => import('@andon/host/fleet');

const secrets = command('secrets', 'Print new passwords and keys for a fleet, as a file of variables', {
  examples: ['(umask 077 && andon fleet secrets > .env)'],
}).action(async () => print(...(await host()).newSecrets()));

const natsConfig = command('nats-config', "Print the users and their rights, for a NATS server's configuration", {
  more: 'It holds no secret: the server reads each password from the variable that `andon fleet secrets` names.',
  examples: ['andon fleet nats-config > andon.conf && nats-server --jetstream --config andon.conf'],
}).action(async () => print('# Printed by `andon fleet nats-config`.', (await host()).natsConfig().trimEnd()));

const prepare = command('prepare', "Migrate the database, and create the step services' role", {
  more: 'The role is the user in ANDON_STEP_DATABASE_URL. Without that, it gets a name and password, and its URL is printed.',
  examples: ['ANDON_DATABASE_URL=postgres://andon@db/andon andon fleet prepare'],
})
  .option(...JSON_OPTION)
  .action(async ({ json }: JsonOption) => {
    const url = await (await host()).prepareDatabase(process.env);
    // A job's output is kept in logs, so a password that the operator has already is not repeated.
    const printed = process.env.ANDON_STEP_DATABASE_URL ? null : url;
    if (json) return printJson({ stepDatabaseUrl: printed });
    print(
      `The database is ready. Step services take this as their ANDON_DATABASE_URL:`,
      printed ?? 'ANDON_STEP_DATABASE_URL',
    );
  });

const watcherUrl = command('watcher-url', 'Print a NATS address that can follow and replay the events', {
  examples: ['nats --server "$(andon fleet watcher-url)" subscribe \'andon.events.>\''],
}).action(async () => print((await host()).watcherUrl(process.env)));

const schemas = command('schemas', 'Print the JSON Schema of the published events', {
  examples: ['andon fleet schemas > events.schema.json'],
}).action(async () => printJson((await import('@andon/protocol')).eventSchemas()));

export const fleet: Command = withSubcommands(
  command('fleet', 'Set up servers for services on many hosts', {
    examples: ['andon fleet secrets > .env', 'andon fleet nats-config > andon.conf', 'andon fleet prepare'],
  }),
  [secrets, natsConfig, prepare, watcherUrl, schemas],
);
