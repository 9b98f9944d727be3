import { compareTrees } from '@andon/git';
import { WorkingCopy, type WorkingCopyRequest } from './working-copy';
import type { SetupResult } from './workspace';
import { type EditTracker, trackEdits } from './edit-tracker';
import { rebuild } from './setup/rebuild';
import { firstStale } from './setup/record';

/** A working copy that is ready for commands. A workspace moves to a new one when its dependencies change. */
export interface WorkspaceState extends WorkingCopyRequest {
  copy: WorkingCopy;
  edits: EditTracker;
  /** Setup had to run again on the head's own files, from this command on, and failed. */
  failure?: { from: number; result: SetupResult };
  remove(): Promise<void>;
}

/** `signal` ends the preparation, and the request's own signal ends whatever runs on the state. */
export async function createState(request: WorkingCopyRequest, signal = request.signal): Promise<WorkspaceState> {
  const { context, prepared, head } = request;
  let copy: WorkingCopy | undefined;
  let isWorking = false;
  const remove = async (): Promise<void> => {
    await copy?.remove();
    await prepared?.release?.(isWorking);
  };
  try {
    copy = await WorkingCopy.create(request);
    const from = await firstToRebuild(request);
    let failure: WorkspaceState['failure'];
    if (prepared && from >= 0) {
      const bounds = { deadlineMs: performance.now() + context.environment.timeoutMs, signal };
      const result = await rebuild(copy, { record: prepared, from, tree: await head.tree() }, bounds);
      if (!result.ok) failure = { from, result };
      await copy.removeHidden();
    }
    isWorking = !failure;
    return { ...request, copy, edits: await trackEdits(copy.workspace.written, request), failure, remove };
  } catch (error) {
    await remove();
    throw error;
  }
}

/** What setup's failure looked like with network says more than its echo without. */
export function failureOf({ prepared, failure }: WorkspaceState): SetupResult | undefined {
  const online = prepared?.commands.filter(({ exitCode }) => exitCode !== 0) ?? [];
  return failure && { ...failure.result, commands: [...online, ...failure.result.commands] };
}

/**
 * A commit must never be judged on what setup built from other files. And a command that failed on the base's source
 * with the change's dependencies may well pass on the change's.
 */
async function firstToRebuild({ context, prepared, head, hide, rebuilt }: WorkingCopyRequest): Promise<number> {
  if (!prepared || head === context.base) return -1;
  const failed = prepared.commands.findIndex(({ exitCode }) => exitCode !== 0);
  if (hide && !rebuilt && failed < 0) return -1;
  const stale = firstStale(prepared.traces, compareTrees(prepared.tree, await head.tree()));
  return stale < 0 || failed < 0 ? Math.max(stale, failed) : Math.min(stale, failed);
}
