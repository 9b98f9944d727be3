import type { Artifacts } from '@andon/run';
import type { BenchRequest } from './bench';
import { writeBundle } from './bundle';
import type { Diff, ReadCommitted, Snapshot } from './contract';
import { relock } from './dependencies/relock';
import { readDiff } from './diff';
import type { Draft } from './draft';

/** `head` is what the writer started from, and `prepared` is the base's. */
export interface SnapshotRequest extends BenchRequest {
  artifacts: Artifacts;
  inspect: ((diff: Diff, read: ReadCommitted) => Promise<void>) | undefined;
  lock: boolean;
}

/** Stores a draft. One that cannot be locked is stored as it is, so that the next attempt can mend it. */
export async function takeSnapshot(draft: Draft, request: SnapshotRequest): Promise<Snapshot> {
  const { base } = request.ground;
  const relocked = request.lock ? await relock(draft, { ...request, upgrade: [], isFinal: true }) : { draft };
  const { commit, treeId, git, ignored, kept } = 'draft' in relocked ? relocked.draft : draft;
  // With its index, git would obey the change's own attributes.
  const diff = await readDiff(git.with({ GIT_INDEX_FILE: '/nonexistent/index' }), base.commit, commit);
  await request.inspect?.(diff, (path) => git.bytes(['cat-file', 'blob', `${commit}:${path}`]));
  const bundle = await request.artifacts.put(writeBundle(git, { commit, shallow: [], since: base.commit }));
  return {
    ...{ commit, tree: treeId, bundle, diff, ignored: ignored.filter((path) => kept.has(path)) },
    ...('failure' in relocked && { lockFailure: relocked.failure }),
  };
}
