import { type Diff, readDiff, writeBundle } from '@andon/git';
import type { Artifacts } from '@andon/run';
import type { BenchRequest } from './bench';
import type { LockfileRules, ReadCommitted, Snapshot } from './contract';
import { reviewLockfiles } from './dependencies/hand-edits';
import { relock } from './dependencies/relock';
import type { Draft } from './draft';

/** `head` is what the writer started from, and `prepared` is the base's. */
export interface SnapshotRequest extends BenchRequest {
  artifacts: Artifacts;
  inspect: ((diff: Diff, read: ReadCommitted) => Promise<void>) | undefined;
  lock: boolean;
  rules: LockfileRules | undefined;
}

/** Stores a draft. One that cannot be locked is stored as it is, so that the next attempt can mend it. */
export async function takeSnapshot(written: Draft, request: SnapshotRequest): Promise<Snapshot> {
  const { base, environment } = request.ground;
  const { head: start, rules } = request;
  const { draft, review } = await reviewLockfiles(written, {
    base,
    start,
    setup: environment.setup,
    upgrade: [],
    rules,
  });
  const relocked = request.lock ? await relock(draft, { ...request, upgrade: [], isFinal: true }) : { draft };
  const { commit, treeId, git, ignored, output } = 'draft' in relocked ? relocked.draft : draft;
  const forced = draft.forced.filter((path) => !review.leftOut.includes(path));
  // With its index, git would obey the change's own attributes.
  const diff = await readDiff(git.with({ GIT_INDEX_FILE: '/nonexistent/index' }), base.commit, commit);
  await request.inspect?.(diff, (path) => git.bytes(['cat-file', 'blob', `${commit}:${path}`]));
  const bundle = await request.artifacts.put(writeBundle(git, { commit, shallow: [], since: base.commit }));
  return {
    ...{ commit, tree: treeId, bundle, diff, ignored, forced, output, lockfiles: review },
    ...('failure' in relocked && { lockFailure: relocked.failure }),
  };
}
