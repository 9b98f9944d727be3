import { natsAccounts, NATS_USERS } from '@andon/embedded';
import { homeOf, Refusal } from '@andon/home';
import { randomBytes } from 'node:crypto';
import { runningStack } from '../stack/record';
import { natsUrlOf, passwordVariableOf } from './logins';
import { outsideServer } from './outside-servers';

const OTHER_SECRETS = [
  'ANDON_NATS_ROUTE_PASSWORD',
  'ANDON_DATABASE_PASSWORD',
  'ANDON_STEP_DATABASE_PASSWORD',
  'ANDON_TOKEN',
  'ANDON_CREDENTIALS_KEY',
];

/** As the lines of a file of variables. */
export function newSecrets(): string[] {
  // nats-server parses a variable's value, and one that starts with a digit must be a number.
  const passwords = [...NATS_USERS.map(passwordVariableOf), ...OTHER_SECRETS].map(
    (name) => `${name}=k${randomBytes(32).toString('hex')}`,
  );
  return [...passwords, `ANDON_AUDIT_KEY=${randomBytes(32).toString('base64')}`];
}

export const natsConfig = (): string => natsAccounts((user) => `$${passwordVariableOf(user)}`);

/** Migrates the fleet's database, and returns the URL that step services use. */
export async function prepareDatabase(env: NodeJS.ProcessEnv): Promise<string> {
  const database = await outsideServer('database', env);
  if (!database) throw new Refusal('bad_setting', "Set ANDON_DATABASE_URL to the fleet's database, as its owner.");
  const [{ prepareFor, stepDatabaseUrl }, store] = await Promise.all([import('./database'), import('@andon/store')]);
  await prepareFor('operator', database.url);
  await store.withDatabase(database.url, store.ensureReadModels);
  return stepDatabaseUrl(database.url, env);
}

export function watcherUrl(env: NodeJS.ProcessEnv): string {
  const bus = env.ANDON_NATS_URL ? { natsUrl: env.ANDON_NATS_URL, ownBus: false } : runningStack(homeOf(env));
  if (bus && (bus.ownBus || env.ANDON_NATS_WATCHER_PASSWORD?.trim())) return natsUrlOf('watcher', bus, env);
  const remedy = 'Start the services with `andon up --detach`, or set ANDON_NATS_URL and ANDON_NATS_WATCHER_PASSWORD.';
  throw new Refusal('no_servers', remedy);
}
