import { type Diff, readDiff, writeBundle } from '@andon/git';
import type { Artifacts } from '@andon/run';
import type { WorkingCopyRequest } from './working-copy';
import type { LockfileRules, ReadCommitted, Snapshot } from './workspace';
import { reviewLockfiles } from './dependencies/hand-edits';
import { relock } from './dependencies/relock';
import type { PendingCommit } from './pending-commit';

/** `head` is what the writer started from, and `prepared` is the base's. */
export interface SnapshotRequest extends WorkingCopyRequest {
  artifacts: Artifacts;
  inspect: ((diff: Diff, read: ReadCommitted) => Promise<void>) | undefined;
  lock: boolean;
  rules: LockfileRules | undefined;
}

/** Stores a pending commit. One that cannot be locked is stored as it is, so that the next attempt can fix it. */
export async function takeSnapshot(written: PendingCommit, request: SnapshotRequest): Promise<Snapshot> {
  const { base, environment } = request.context;
  const { head: start, rules } = request;
  const { setup } = environment;
  const { pending, review } = await reviewLockfiles(written, { base, start, setup, upgrade: [], rules });
  const relocked = request.lock ? await relock(pending, { ...request, upgrade: [], isFinal: true }) : { pending };
  const { commit, treeId, git, ignored, output } = 'pending' in relocked ? relocked.pending : pending;
  const forced = pending.forced.filter((path) => !review.leftOut.includes(path));
  // With its index, git would obey the change's own attributes.
  const diff = await readDiff(git.with({ GIT_INDEX_FILE: '/nonexistent/index' }), base.commit, commit);
  await request.inspect?.(diff, (path) => git.bytes(['cat-file', 'blob', `${commit}:${path}`]));
  const bundle = await request.artifacts.put(writeBundle(git, { commit, since: base.commit }));
  return {
    ...{ commit, tree: treeId, bundle, diff, ignored, forced, output, lockfiles: review },
    ...('failure' in relocked && { lockFailure: relocked.failure }),
  };
}
