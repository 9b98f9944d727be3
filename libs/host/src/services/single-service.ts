import type { Home } from '@andon/home';
import type { ServiceName } from '@andon/run';
import { requireGit } from '../doctor/checks';
import { attach } from '../servers/attach';
import { outsideServer } from '../servers/outside-servers';
import { withChangeLock } from '../stack/ensure';
import { recordApi } from '../stack/record';
import { ensureToken } from '../stack/token';
import { givenTokenOf } from './given-token';
import type { Hosted, HostOptions } from './services';

const WITHOUT_GIT: ServiceName[] = ['engine', 'api', 'scorer', 'signer'];

export interface SingleService extends Hosted {
  /** An API without ANDON_TOKEN takes the token of this home. */
  usesHomeToken: boolean;
}

/** Checks the machine and migrates the database. Returns what starts the service, which may claim steps at once. */
export async function prepareService(
  home: Home,
  name: ServiceName,
  options: Omit<HostOptions, 'databaseUrl' | 'natsUrl' | 'ownBus' | 'token'>,
): Promise<() => Promise<SingleService>> {
  const givenToken = name === 'api' ? givenTokenOf(options.env) : undefined;
  const usesHomeToken = name === 'api' && !givenToken;
  if (!WITHOUT_GIT.includes(name)) await requireGit({ delivers: name === 'delivery' });
  const { lost, ...addresses } = await attach(home, options.env);
  const token = usesHomeToken ? await withChangeLock(home, () => ensureToken(home)) : (givenToken ?? '');

  // Loaded only now, because the logger needs the log level that `attach` has checked.
  const [{ startServices }, { prepareFor }] = await Promise.all([import('./services'), import('../servers/database')]);
  await prepareFor(name, addresses.databaseUrl);
  return async () => {
    const hosted = await startServices([name], { ...options, ...addresses, token });
    try {
      if (hosted.api && usesHomeToken) recordApi(home, hosted.api.url);
    } catch (error) {
      await hosted.stop();
      throw error;
    }
    return { ...hosted, usesHomeToken, disconnected: Promise.race([lost, hosted.disconnected]) };
  };
}

/** The database that the engine would use, migrated. It needs no bus if the environment names a database. */
export async function engineDatabaseUrl(home: Home, env: NodeJS.ProcessEnv): Promise<string> {
  const url = (await outsideServer('database', env))?.url ?? (await attach(home, env)).databaseUrl;
  await (await import('../servers/database')).prepareFor('engine', url);
  return url;
}
