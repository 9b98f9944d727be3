import type { Readiness } from '@andon/protocol';
import { setTimeout as sleep } from 'node:timers/promises';

const CHECK_TIMEOUT_MS = 3000;

/** A check passes by resolving in time. */
export type Checks = Record<string, () => Promise<unknown>>;

/** Rejects if `work` is slow. A frozen server accepts a question and never answers it. */
export function inTime<T>(work: () => Promise<T>): Promise<T> {
  const late = sleep(CHECK_TIMEOUT_MS, undefined, { ref: false }).then(() =>
    Promise.reject(new Error(`no answer in ${CHECK_TIMEOUT_MS / 1000} s`)),
  );
  return Promise.race([late, Promise.resolve().then(work)]);
}

export async function runChecks(checks: Checks): Promise<Readiness> {
  const results = await Promise.all(
    Object.entries(checks).map(async ([name, check]) => {
      const result = await inTime(check).then(
        () => 'ok',
        (error: Error) => `failed: ${error.message}`,
      );
      return [name, result] as const;
    }),
  );
  const ok = results.length > 0 && results.every(([, result]) => result === 'ok');
  return { ok, checks: Object.fromEntries(results) };
}
