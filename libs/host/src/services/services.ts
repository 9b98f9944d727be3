import { Bus, log, type RunningService } from '@andon/bus';
import { EXIT, homeOf, Refusal } from '@andon/home';
import { isStepService, SUPPORT_SERVICES, type ServiceName, type StepService, type SupportService } from '@andon/run';
import type { StepServiceOptions } from '@andon/step';
import { startTracing } from '@andon/telemetry';
import { AuthorizationError } from '@nats-io/transport-node';
import { keepCache } from './cache-keeper';
import { workingStepDatabaseUrl } from '../servers/database';
import { listenRefusal } from './listen';
import type { Activity } from './idle';
import { natsUrlOf, passwordVariableOf, type Addresses } from '../servers/logins';
import { monitor, type Monitoring } from './monitoring';
import { serviceEnvironment } from './service-environment';
import type { Tuning } from './tuning';

type Loader<Options, Running = RunningService> = () => Promise<{ start: (options: Options) => Promise<Running> }>;

interface ApiOptions extends Pick<HostOptions, 'databaseUrl' | 'natsUrl' | 'env' | 'host' | 'port' | 'token'> {
  hostsSteps: boolean;
}

/** Imports each service's code. The application supplies them, since a library may not depend on a service. */
export interface ServiceLoaders extends Record<Exclude<ServiceName, 'api'>, Loader<StepServiceOptions>> {
  api: Loader<ApiOptions, Hosted['api'] & RunningService>;
}

export interface Hosted {
  api?: Activity & { url: string };
  monitorPort?: number;
  /** Rejects when only a restart helps. */
  disconnected: Promise<never>;
  /** Steps that are running may go on for `graceMs`, and are then handed back. */
  stop(graceMs?: number): Promise<void>;
}

export interface HostOptions extends Addresses, Omit<Tuning, 'drainMs'> {
  env: NodeJS.ProcessEnv;
  host: string;
  port: number;
  token: string;
  loaders: ServiceLoaders;
}

async function startApi(options: HostOptions, hostsSteps: boolean): Promise<Hosted['api'] & RunningService> {
  const { databaseUrl, env, host, port, token } = options;
  const { start } = await options.loaders.api();
  const natsUrl = natsUrlOf('api', options, env);
  return start({ databaseUrl, natsUrl, env, host, port, token, hostsSteps }).catch((error: unknown) => {
    throw listenRefusal(error, host, port, '--port');
  });
}

async function startWorker(
  name: StepService | SupportService,
  options: HostOptions,
  databaseUrl: string,
  hostsSteps = true,
): Promise<RunningService> {
  const { env, concurrency } = options;
  // The owners' passwords are in no variable when the servers are embedded.
  const known = { ...env, ANDON_DATABASE_URL: options.databaseUrl, ANDON_NATS_URL: options.natsUrl };
  const own = { databaseUrl, natsUrl: natsUrlOf(name, options, env), ...serviceEnvironment(name, known) };
  const { start } = await options.loaders[name]();
  return start({ ...own, concurrency, hostsSteps }).catch((error: unknown) => {
    if (!(error instanceof AuthorizationError)) throw error;
    const remedy = `Set ${passwordVariableOf(name)} here and for NATS, and give NATS this release's \`andon fleet nats-config\`.`;
    throw new Refusal('bad_setting', `NATS refuses the login of the ${name} service. ${remedy}`);
  });
}

/** A client reconnects for ever, unless its login is refused. The process must then end, or it would idle unnoticed. */
function untilDisconnected(): Promise<never> {
  const disconnected = new Promise<never>((_, reject) => {
    for (const { connection } of Bus.open) {
      void connection.closed().then((error) => {
        if (!error) return;
        const message = `NATS has ended this process's connection (${error.message}). Correct its login, and start it again.`;
        reject(new Refusal('bus_closed', message, EXIT.failed));
      });
    }
  });
  disconnected.catch(() => undefined); // Nothing awaits it until the services are up.
  return disconnected;
}

/** Loads the services' code one by one, so that other work gets its turn in between. */
export async function loadServices(names: ServiceName[], loaders: ServiceLoaders): Promise<void> {
  for (const name of names) await loaders[name]();
}

/** Starts services in this process. If one cannot start, none stays running. */
export async function startServices(names: ServiceName[], options: HostOptions): Promise<Hosted> {
  const { databaseUrl, env, host, monitorPort } = options;
  const stopTracing = await startTracing((cause) => log.warn({ cause }, 'Spans could not be exported'));
  const engine = names.includes('engine')
    ? await (await options.loaders.engine()).start({ databaseUrl, natsUrl: natsUrlOf('engine', options, env), env })
    : undefined;

  let restricted: Promise<string> | undefined;
  // An operator who runs the API elsewhere may keep the sandbox and the model's credentials elsewhere too.
  const hostsSteps = names.includes('api') && names.some(isStepService);
  const api = names.includes('api') ? startApi(options, hostsSteps) : undefined;
  const support = SUPPORT_SERVICES.filter((name) => names.includes(name)).map((name) =>
    startWorker(name, options, databaseUrl, hostsSteps),
  );
  const steps = names
    .filter(isStepService)
    .map(async (name) => startWorker(name, options, await (restricted ??= workingStepDatabaseUrl(databaseUrl, env))));
  const front: Promise<RunningService>[] = [...(api ? [api] : []), ...steps];
  const results = await Promise.allSettled([...front, ...support]);
  const stopKeeping = results.length > 0 ? keepCache(homeOf(env)) : undefined;
  let monitoring: Monitoring | undefined;

  // The API's last requests need the support services. The engine goes last, to record the steps that are handed back.
  const stop = async (graceMs = 0): Promise<void> => {
    monitoring?.leave();
    for (const group of [front, support]) await Promise.allSettled(group.map(async (own) => (await own).stop(graceMs)));
    await engine?.stop();
    await Promise.allSettled([stopKeeping?.(), stopTracing(), monitoring?.stop()]);
  };
  try {
    for (const result of results) if (result.status === 'rejected') throw result.reason;
    if (monitorPort !== undefined) {
      const url = names.every(isStepService) ? await restricted : databaseUrl;
      monitoring = await monitor(names, { host, port: monitorPort, databaseUrl: url ?? databaseUrl, env });
    }
    return { api: await api, monitorPort: monitoring?.port, disconnected: untilDisconnected(), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
