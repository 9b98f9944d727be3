import { log } from '@andon/bus';
import { messageOf, tryLock, type Home } from '@andon/home';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileOf } from '../stack/files';
import { runningStack } from '../stack/record';

export interface Activity {
  lastRequestAt(): number;
  activeRuns(): Promise<number>;
}

/** Takes both locks and keeps them until this process ends, so that no command meets a stack that is stopping. */
async function lockIfIdle(home: Home, api: Activity): Promise<boolean> {
  const change = await tryLock(fileOf(home, 'changeLock'), 'exclusive');
  const use = change && (await tryLock(fileOf(home, 'useLock'), 'exclusive'));
  let idle = false;
  try {
    // `andon up --detach` may have asked this stack to stay.
    idle = !!use && runningStack(home)?.plan.mode === 'on-demand' && (await api.activeRuns()) === 0;
    return idle;
  } finally {
    if (!idle) for (const lock of [use, change]) lock?.release();
  }
}

/** Resolves, with the reason, when the stack has no more use: it is idle, or its home is gone. */
export async function untilUnneeded(home: Home, api: Activity | undefined, idleMs: number): Promise<string> {
  let busyAt = Date.now();
  for (;;) {
    await sleep(Math.min(idleMs / 2, 5000));
    try {
      const stack = runningStack(home);
      if (stack?.pid !== process.pid) return `${fileOf(home, 'record')} is gone`;
      if (!api || stack.plan.mode !== 'on-demand') continue;
      if ((await api.activeRuns()) > 0) busyAt = Date.now();
      const quietMs = Date.now() - Math.max(busyAt, api.lastRequestAt());
      if (quietMs >= idleMs && (await lockIfIdle(home, api))) return 'idle';
    } catch (error) {
      log.warn(`Cannot tell whether the stack is idle: ${messageOf(error)}`);
    }
  }
}
