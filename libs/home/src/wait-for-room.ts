import { setTimeout as sleep } from 'node:timers/promises';
import { lackOfRoomOrQuota, type DiskFullError, type Room } from './disk';

const LOOK_MS = 250;

/** Waits until the disk has room, the time is up or the signal aborts. Gives what is then still lacking. */
export async function waitForRoom(
  folder: string,
  needed: Room,
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
): Promise<DiskFullError | undefined> {
  const deadlineMs = Date.now() + timeoutMs;
  for (;;) {
    const lack = lackOfRoomOrQuota(folder, needed);
    if (!lack || signal?.aborted || Date.now() >= deadlineMs) return lack;
    await sleep(LOOK_MS, undefined, { signal }).catch(() => undefined);
  }
}
