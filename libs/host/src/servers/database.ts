import { startServers } from '@andon/embedded';
import { Refusal, takeLock, type Home } from '@andon/home';
import { isStepService, type ServiceName } from '@andon/run';
import { artifactRoleUrl, checkStepRole, isStepRole, StepRoleError, withDatabase, type Database } from '@andon/store';
import { withChangeLock } from '../stack/ensure';
import { fileOf } from '../stack/files';
import { outsideServer } from './outside-servers';
import { runningStack } from '../stack/record';

async function migrate(database: Database): Promise<void> {
  const [unknown] = await database.unknownMigrations();
  if (unknown) {
    const cause = `A newer release of Andon has migrated this database (${unknown}), and this one would misread it.`;
    throw new Refusal('database_too_new', `${cause} Start that release, or restore a backup from before the upgrade.`);
  }
  await database.migrate();
}

/** Migrates, unless the URL is the restricted one, which only step services can work with. */
export function prepareFor(name: ServiceName | 'operator', databaseUrl: string): Promise<void> {
  return withDatabase(databaseUrl, async (database) => {
    if (!(await isStepRole(database))) return migrate(database);
    if (isStepService(name)) return;
    const cause = "ANDON_DATABASE_URL names a user that cannot see the log, such as the step services'.";
    throw new Refusal('bad_setting', `${cause} Set it to the database's owner.`);
  });
}

function refuseStepRole(error: unknown): never {
  throw error instanceof StepRoleError ? new Refusal('bad_setting', error.message) : error;
}

export async function stepDatabaseUrl(databaseUrl: string, env: NodeJS.ProcessEnv): Promise<string> {
  const wanted = env.ANDON_STEP_DATABASE_URL?.trim() || undefined;
  if (wanted && !(/^postgres(ql)?:\/\//.test(wanted) && URL.canParse(wanted))) {
    const example = 'postgres://user:password@host:5432/andon';
    throw new Refusal('bad_setting', `ANDON_STEP_DATABASE_URL is not a URL like ${example}. Correct it, or unset it.`);
  }
  return artifactRoleUrl(databaseUrl, wanted).catch(refuseStepRole);
}

/** For step services in this process. Elsewhere the role may need files that this host lacks. */
export async function workingStepDatabaseUrl(databaseUrl: string, env: NodeJS.ProcessEnv): Promise<string> {
  const url = await stepDatabaseUrl(databaseUrl, env);
  await checkStepRole(url).catch(refuseStepRole);
  return url;
}

/** Lends the installation's database: an outside one, the running stack's, or the home's, started for the while. */
export async function withHomeDatabase<T>(
  home: Home,
  env: NodeJS.ProcessEnv,
  work: (databaseUrl: string) => Promise<T>,
): Promise<T> {
  const outside = await outsideServer('database', env);
  if (outside) return work(outside.url);
  if (env.ANDON_URL) {
    const cause = 'ANDON_URL names an Andon elsewhere, and this command needs its database.';
    throw new Refusal('bad_setting', `${cause} Set ANDON_DATABASE_URL, or unset ANDON_URL to use this machine's.`);
  }
  return withChangeLock(home, async (changeLock) => {
    const stack = runningStack(home);
    if (stack) {
      // Other commands go on meanwhile, and the stack does not stop by itself.
      const hold = await takeLock(fileOf(home, 'useLock'), 'shared');
      changeLock.release();
      return work(stack.databaseUrl).finally(() => hold.release());
    }
    const servers = await startServers(fileOf(home, 'servers'), { postgres: true, nats: false });
    return work(servers.databaseUrl).finally(() => servers.stop());
  });
}
