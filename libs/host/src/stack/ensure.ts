import { Api } from '@andon/client';
import { takeLock, tryLock, type Home, type Lock } from '@andon/home';
import { existsSync } from 'node:fs';
import { fileOf, markStopped, prepareHome } from './files';
import { changesBetween, type Fingerprint, fingerprintOf } from './fingerprint';
import { launchStack } from './launch';
import { requireLinux } from './platform';
import { apiUrlOf, runningStack, type StackPlan, type StackRecord } from './record';
import { stopStack } from './stop';
import { readToken } from './token';

const ON_DEMAND: StackPlan = { mode: 'on-demand', port: 0, without: [] };

export interface EnsureOptions {
  /** Tells the user what happens to the stack. */
  note: (text: string) => void;
  /** Takes a running stack as it is. Two followers with different settings would else restart it in turns. */
  keep?: boolean;
  /** Runs only when a stack is about to start, and throws to prevent that. */
  beforeStart?: () => void | Promise<void>;
}

/** Runs `change` while no other command can start or stop this home's stack. */
export async function withChangeLock<T>(home: Home, change: (lock: Lock) => T | Promise<T>): Promise<T> {
  requireLinux();
  prepareHome(home);
  const lock = await takeLock(fileOf(home, 'changeLock'), 'exclusive');
  try {
    return await change(lock);
  } finally {
    lock.release();
  }
}

/** Stops the stack, so that no command that follows a run starts it again. False if none was running. */
export async function stopByUser(home: Home): Promise<boolean> {
  if (!existsSync(fileOf(home, 'changeLock'))) return false;
  // The lock also waits for a stack that is still starting.
  return withChangeLock(home, async () => {
    markStopped(home);
    const stack = runningStack(home);
    if (stack) await stopStack(home, stack);
    return stack !== undefined;
  });
}

/** Under the change lock no command can begin to use the stack, so a stack found idle stays idle. */
export async function isIdle(home: Home, stack: StackRecord): Promise<boolean> {
  const alone = await tryLock(fileOf(home, 'useLock'), 'exclusive', 1);
  alone?.release();
  const url = apiUrlOf(home, stack);
  if (!alone || !url) return false;
  const status = await new Api(url, readToken(home)).status().catch(() => undefined);
  return status?.activeRuns === 0;
}

/** Why a stack with other settings is kept all the same. */
async function reasonToKeep(home: Home, stack: StackRecord, now: Fingerprint): Promise<string | undefined> {
  if (stack.plan.mode === 'foreground') return 'it runs in the foreground. Restart `andon up` to apply the change';
  const lost = Object.keys(stack.fingerprint).filter((name) => !(name in now));
  if (stack.plan.mode === 'detached' && lost.length > 0) {
    return `it was started with ${lost.join(', ')}, which this shell lacks. \`andon up --detach\` replaces it`;
  }
  return (await isIdle(home, stack)) ? undefined : 'it is busy. It restarts with the first command that finds it idle';
}

/** Finds, starts or restarts this home's stack. It does not stop by itself until `hold` is released. */
export function ensureStack(
  home: Home,
  env: NodeJS.ProcessEnv,
  options: EnsureOptions,
): Promise<{ stack: StackRecord; hold: Lock }> {
  const { note } = options;
  return withChangeLock(home, async (changeLock) => {
    const held = async (stack: StackRecord): Promise<{ stack: StackRecord; hold: Lock }> => ({
      stack,
      hold: await takeLock(fileOf(home, 'useLock'), 'shared'),
    });

    const old = runningStack(home);
    if (old) {
      const now = fingerprintOf(home, env);
      const changes = options.keep ? '' : changesBetween(old.fingerprint, now).join(', ');
      if (!changes) return held(old);
      const reason = await reasonToKeep(home, old, now);
      if (reason) {
        note(`Note: ${changes} changed since the stack started. The stack was not restarted, because ${reason}.`);
        return held(old);
      }
      await options.beforeStart?.();
      note(`Restarting Andon's services: ${changes} changed.`);
      await stopStack(home, old);
    } else {
      await options.beforeStart?.();
      note("Starting Andon's services in the background. They stop by themselves when idle.");
    }
    return held(await launchStack(home, env, old?.plan ?? ON_DEMAND, changeLock));
  });
}
