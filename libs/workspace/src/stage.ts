import { compareTrees } from '@andon/git';
import { Bench, type BenchRequest } from './bench';
import type { SetupResult } from './contract';
import { Edits } from './edits';
import { rebuild } from './setup/rebuild';
import { firstStale } from './setup/record';

/** A bench that is ready for commands. A workspace moves to a new one when its dependencies change. */
export interface Stage extends BenchRequest {
  bench: Bench;
  edits: Edits;
  /** Setup had to run again on the head's own files, from this command on, and failed. */
  failure?: { from: number; result: SetupResult };
  remove(): Promise<void>;
}

/** `signal` ends the preparation, and the request's own signal ends whatever runs on the stage. */
export async function createStage(request: BenchRequest, signal = request.signal): Promise<Stage> {
  const { ground, prepared, head } = request;
  let bench: Bench | undefined;
  let isSound = false;
  const remove = async (): Promise<void> => {
    await bench?.remove();
    await prepared?.settle?.(isSound);
  };
  try {
    bench = await Bench.create(request);
    const from = await firstDue(request);
    let failure: Stage['failure'];
    if (prepared && from >= 0) {
      const bounds = { deadlineMs: performance.now() + ground.environment.timeoutMs, signal };
      const result = await rebuild(bench, { record: prepared, from, tree: await head.tree() }, bounds);
      if (!result.ok) failure = { from, result };
      await bench.removeHidden();
    }
    isSound = !failure;
    return { ...request, bench, edits: await Edits.watch(bench, request), failure, remove };
  } catch (error) {
    await remove();
    throw error;
  }
}

/** What setup's failure looked like with network says more than its echo without. */
export function failureOf({ prepared, failure }: Stage): SetupResult | undefined {
  const online = prepared?.commands.filter(({ exitCode }) => exitCode !== 0) ?? [];
  return failure && { ...failure.result, commands: [...online, ...failure.result.commands] };
}

/**
 * A commit must never be judged on what setup built from other files. And a command that failed on the base's source
 * with the change's dependencies may well pass on the change's.
 */
async function firstDue({ ground, prepared, head, hide, rebuilt }: BenchRequest): Promise<number> {
  if (!prepared || head === ground.base) return -1;
  const failed = prepared.commands.findIndex(({ exitCode }) => exitCode !== 0);
  if (hide && !rebuilt && failed < 0) return -1;
  const stale = firstStale(prepared.traces, compareTrees(prepared.tree, await head.tree()));
  return stale < 0 || failed < 0 ? Math.max(stale, failed) : Math.min(stale, failed);
}
