import { Api, remoteApi } from '@andon/client';
import { homeOf, messageOf } from '@andon/home';
import type { FleetStatus } from '@andon/protocol';
import { fileOf } from './files';
import { apiUrlOf, runningStack, type StackPlan } from './record';
import { readToken } from './token';

export interface StackStatus {
  running: boolean;
  url: string | null;
  token: string | null;
  pid: number | null;
  mode: StackPlan['mode'] | null;
  version: string | null;
  startedAt: string | null;
  log: string | null;
  services: FleetStatus['services'];
  activeRuns: number | null;
  pausedRuns: number | null;
  /** Why the API of a running stack gave no answer. */
  problem: string | null;
}

const NOT_RUNNING: StackStatus = {
  running: false,
  url: null,
  token: null,
  pid: null,
  mode: null,
  version: null,
  startedAt: null,
  log: null,
  services: [],
  activeRuns: null,
  pausedRuns: null,
  problem: null,
};

export async function statusOf(env: NodeJS.ProcessEnv): Promise<StackStatus> {
  const remote = remoteApi(env);
  const token = env.ANDON_TOKEN ?? null;
  if (remote) return { ...NOT_RUNNING, running: true, url: remote.url, token, ...(await remote.status()) };

  const home = homeOf(env);
  const stack = runningStack(home);
  const url = apiUrlOf(home, stack);
  if (!stack && !url) return NOT_RUNNING;

  const homeToken = readToken(home);
  const process = stack && {
    pid: stack.pid,
    mode: stack.plan.mode,
    version: stack.version,
    startedAt: stack.startedAt,
    log: stack.plan.mode === 'foreground' ? null : fileOf(home, 'log'),
  };
  const view = url
    ? await new Api(url, homeToken).status().catch((error: unknown) => ({ problem: messageOf(error) }))
    : { problem: 'The stack runs without the API. Start it with `andon service api`.' };
  return { ...NOT_RUNNING, running: true, url: url ?? null, token: homeToken, ...process, ...view };
}
