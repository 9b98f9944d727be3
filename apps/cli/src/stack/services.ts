import type { RunningService, ServiceOptions } from '@andon/bus';
import type { ServiceName } from '@andon/run';
import { codeOf, Refusal } from '../refusal';
import type { Activity } from './idle';

type Loader = () => Promise<{ start(options: ServiceOptions): Promise<RunningService> }>;

const LOADERS: Record<Exclude<ServiceName, 'api'>, Loader> = {
  engine: () => import('@andon/engine'),
  triage: () => import('@andon/triage'),
  planner: () => import('@andon/planner'),
  coder: () => import('@andon/coder'),
  verifier: () => import('@andon/verifier'),
  reviewer: () => import('@andon/reviewer'),
  gate: () => import('@andon/gate'),
  delivery: () => import('@andon/delivery'),
};

export interface Hosted extends RunningService {
  api?: Activity & { url: string };
}

export interface HostOptions extends ServiceOptions {
  port: number;
  token: string;
}

async function startApi(options: HostOptions): Promise<NonNullable<Hosted['api']> & RunningService> {
  const { start } = await import('@andon/api');
  return start({ ...options, host: '127.0.0.1' }).catch((error: unknown) => {
    if (codeOf(error) !== 'EADDRINUSE' && codeOf(error) !== 'EACCES') throw error;
    throw new Refusal(
      'port_unusable',
      `Port ${options.port} is taken or reserved. Choose another, or leave --port out.`,
    );
  });
}

/** A step service gets the restricted database role, and nothing that would let it act as the engine or a user. */
async function stepOptions({ databaseUrl, natsUrl, env }: ServiceOptions): Promise<ServiceOptions> {
  const { artifactRoleUrl } = await import('@andon/store');
  const kept = Object.entries(env).filter(([name]) => name !== 'ANDON_DATABASE_URL' && name !== 'ANDON_TOKEN');
  return { databaseUrl: await artifactRoleUrl(databaseUrl), natsUrl, env: Object.fromEntries(kept) };
}

/** Loads the services' code one by one, so that other work gets its turn in between. */
export async function loadServices(names: ServiceName[]): Promise<void> {
  for (const name of names) await (name === 'api' ? import('@andon/api') : LOADERS[name]());
}

/** Starts services in this process. If one cannot start, none stays running. */
export async function startServices(names: ServiceName[], options: HostOptions): Promise<Hosted> {
  const { databaseUrl, natsUrl, env } = options;
  const engine = names.includes('engine')
    ? await (await LOADERS.engine()).start({ databaseUrl, natsUrl, env })
    : undefined;

  let restricted: Promise<ServiceOptions> | undefined;
  const api = names.includes('api') ? startApi(options) : undefined;
  const steps = names
    .filter((name) => name !== 'engine' && name !== 'api')
    .map(async (name) => (await LOADERS[name]()).start(await (restricted ??= stepOptions(options))));
  const results = await Promise.allSettled([...(api ? [api] : []), ...steps]);

  // The engine goes last, so that it records the steps that the others hand back.
  const stop = async (): Promise<void> => {
    await Promise.allSettled(results.map(async (result) => result.status === 'fulfilled' && result.value.stop()));
    await engine?.stop();
  };
  const failure = results.find((result) => result.status === 'rejected');
  if (!failure) return { api: await api, stop };
  await stop();
  throw failure.reason;
}
