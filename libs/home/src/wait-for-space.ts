import { setTimeout as sleep } from 'node:timers/promises';
import { diskOrQuotaShortage, type DiskFullError, type DiskSpace } from './disk';

const POLL_MS = 250;

/** Waits until the disk has room, the time is up or the signal aborts. Gives what is then still lacking. */
export async function waitForSpace(
  folder: string,
  needed: DiskSpace,
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
): Promise<DiskFullError | undefined> {
  const deadlineMs = Date.now() + timeoutMs;
  for (;;) {
    const shortage = diskOrQuotaShortage(folder, needed);
    if (!shortage || signal?.aborted || Date.now() >= deadlineMs) return shortage;
    await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
  }
}
