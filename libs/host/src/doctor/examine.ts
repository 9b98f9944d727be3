import { remoteApi } from '@andon/client';
import { type Home, homeOf, messageOf } from '@andon/home';
import { loadConfig, loadLibrary } from '@andon/library';
import { describeProblems } from '@andon/settings';
import { existsSync } from 'node:fs';
import { outsideServer, type ServerName, variableOf, versionAt } from '../servers/outside-servers';
import { withChangeLock } from '../stack/ensure';
import { fileOf } from '../stack/files';
import { runningStack } from '../stack/record';
import { statusOf } from '../stack/status';
import { diskCheck } from './disk';
import { executorCheck, type CheckResult, programChecks, sandboxCheck } from './checks';
import { mayHaveStoredCredentials } from './stored-credentials';

const attempt = (name: string, check: () => Promise<string>): Promise<CheckResult> =>
  check().then(
    (detail) => ({ name, ok: true, detail }),
    (error: unknown) => ({ name, ok: false, detail: messageOf(error) }),
  );

async function settingsChecks(home: Home, env: NodeJS.ProcessEnv): Promise<CheckResult[]> {
  const [config, library] = await Promise.all([loadConfig(home), loadLibrary(home)]);
  const problems = [config, library].flatMap((parsed) => (parsed.ok ? [] : parsed.problems));
  const source = existsSync(home.configFile) ? home.configFile : `defaults (there is no ${home.configFile})`;
  return [
    { name: 'configuration', ok: problems.length === 0, detail: describeProblems(problems) || source },
    config.ok
      ? await executorCheck(config.value, env, mayHaveStoredCredentials(home, env))
      : { name: 'executor', ok: false, detail: 'Not checked, because the configuration chooses it. Fix that first.' },
    ...(config.ok ? [await (await import('./browser')).browserCheck(config.value, env)] : []),
    ...(config.ok ? (await import('./registries')).registryChecks(config.value, env, process.cwd()) : []),
  ];
}

/** Andon's own server is asked where it runs, and is else started on its real data for the length of the question. */
async function ownServer(home: Home, server: ServerName): Promise<string> {
  const urlKey = server === 'database' ? 'databaseUrl' : 'natsUrl';
  const stack = runningStack(home);
  if (stack) {
    const version = await versionAt(server, stack[urlKey]).catch((error: unknown) => {
      throw new Error(
        `It does not answer (${messageOf(error)}). Run \`andon down\`; the next command starts it afresh.`,
      );
    });
    return `${version}, in the running stack`;
  }
  const { startServers } = await import('@andon/embedded');
  const servers = await startServers(fileOf(home, 'servers'), {
    postgres: server === 'database',
    nats: server === 'bus',
  });
  try {
    return `${await versionAt(server, servers[urlKey] ?? '')}, Andon's own`;
  } finally {
    await servers.stop();
  }
}

function serverCheck(home: Home, env: NodeJS.ProcessEnv, server: ServerName): Promise<CheckResult> {
  return attempt(server, async () => {
    const outside = await outsideServer(server, env);
    return outside
      ? `${outside.version}, at ${variableOf(server)}`
      : withChangeLock(home, () => ownServer(home, server));
  });
}

function servicesCheck(env: NodeJS.ProcessEnv): Promise<CheckResult> {
  return attempt('services', async () => {
    const { url, services, problem } = await statusOf(env);
    if (problem) throw new Error(problem);
    const missing = services.filter(({ replicas }) => replicas === 0).map(({ name }) => name);
    if (missing.length > 0)
      throw new Error(`Not running: ${missing.join(', ')}. Start each with \`andon service NAME\`.`);
    return `${services.length} answer at ${url}`;
  });
}

/** With a remote API, this machine needs only git. */
export async function examine(env: NodeJS.ProcessEnv): Promise<CheckResult[]> {
  const home = homeOf(env);
  const remote = remoteApi(env);
  const unneeded = [(remote || env.ANDON_DATABASE_URL) && 'postgres', (remote || env.ANDON_NATS_URL) && 'nats-server'];
  const programs = (await programChecks({ delivers: !remote })).filter(({ name }) => !unneeded.includes(name));
  if (remote) return [...programs, await servicesCheck(env)];

  const results = await Promise.all([
    sandboxCheck().catch((error: unknown) => ({ name: 'sandbox', ok: false, detail: messageOf(error) })),
    settingsChecks(home, env),
    serverCheck(home, env, 'database'),
    serverCheck(home, env, 'bus'),
    runningStack(home) ? servicesCheck(env) : [],
  ]);
  return [...programs, diskCheck(home), ...results.flat()];
}
