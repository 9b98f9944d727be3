import { startServers } from '@andon/embedded';
import { EXIT, type Home, Refusal, version } from '@andon/home';
import { SERVICES } from '@andon/run';
import { rmSync } from 'node:fs';
import { prepareFor } from '../servers/database';
import { fileOf } from '../stack/files';
import { fingerprintOf } from '../stack/fingerprint';
import { LOOPBACK } from './listen';
import { untilUnneeded } from './idle';
import { outsideServer } from '../servers/outside-servers';
import { ownIdentity } from '../stack/process-identity';
import { recordStack, runningStack, type StackPlan, type StackRecord } from '../stack/record';
import { loadServices, type ServiceLoaders, startServices } from './services';
import { ensureToken } from '../stack/token';
import { checkLogLevel, idleMsOf, tuningOf } from './tuning';

export interface HostedStack {
  record: StackRecord;
  /** Resolves with the reason when the stack has no more use, and rejects when a server of its own ends. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** Starts the servers and services in this process. Call it under the change lock. */
export async function hostStack(
  home: Home,
  env: NodeJS.ProcessEnv,
  plan: StackPlan,
  loaders: ServiceLoaders,
): Promise<HostedStack> {
  checkLogLevel(env);
  const idleMs = idleMsOf(env);
  const { concurrency, monitorPort } = tuningOf(env);
  const fingerprint = fingerprintOf(home, env);
  const [database, bus] = await Promise.all([outsideServer('database', env), outsideServer('bus', env)]);

  // The code loads while the servers start. If it cannot, starting the services says so.
  const names = SERVICES.filter((name) => !plan.without.includes(name));
  loadServices(names, loaders).catch(() => undefined);

  let fail: (error: Refusal) => void;
  const serverEnded = new Promise<never>((_, reject) => (fail = reject));
  serverEnded.catch(() => undefined); // Nothing awaits it until the stack is up.
  const servers = await startServers(
    fileOf(home, 'servers'),
    { postgres: !database, nats: !bus },
    { onExit: ({ message }) => fail(new Refusal('server_ended', message, EXIT.failed)) },
  );

  try {
    const databaseUrl = database?.url ?? servers.databaseUrl;
    const natsUrl = bus?.url ?? servers.natsUrl;
    if (!databaseUrl || !natsUrl) throw new Error('An embedded server gave no address.');
    const addresses = { databaseUrl, natsUrl, ownBus: !bus };
    await prepareFor('operator', databaseUrl);
    const services = await startServices(names, {
      ...addresses,
      concurrency,
      monitorPort,
      loaders,
      env,
      host: plan.host ?? LOOPBACK,
      port: plan.port,
      token: ensureToken(home),
    });

    const url = services.api?.url ?? null;
    const startedAt = new Date().toISOString();
    const record = { ...ownIdentity(), plan, url, ...addresses, version, startedAt, fingerprint };
    rmSync(fileOf(home, 'stopped'), { force: true });
    recordStack(home, record);
    return {
      record,
      ended: Promise.race([serverEnded, services.disconnected, untilUnneeded(home, services.api, idleMs)]),
      async stop(): Promise<void> {
        if (runningStack(home)?.pid === process.pid) rmSync(fileOf(home, 'record'));
        await services.stop().finally(() => servers.stop());
      },
    };
  } catch (error) {
    await servers.stop();
    throw error;
  }
}
