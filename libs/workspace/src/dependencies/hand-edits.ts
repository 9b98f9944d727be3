import { declarationsIn, isLockable, isLockfile, isSampleData, lockfileFollows, manifestOf } from '@andon/ecosystems';
import {
  changedPaths,
  filesOf,
  isFile,
  prefixesOf,
  type Revision,
  textOf,
  type Tree,
  type TreeEntry,
} from '@andon/git';
import type { CommandEntry } from '@andon/settings';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { LockfileReview, LockfileRules } from '../workspace';
import type { PendingCommit } from '../pending-commit';
import { lockfileOf, upgradeJobs } from './lock-jobs';
import { neededJobs } from './relock';

export interface ReviewRequest {
  base: Revision;
  /** What the writer started from. Its lockfiles are the base's, or have been through here. */
  start: Revision;
  setup: readonly CommandEntry[];
  upgrade: readonly string[];
  rules: LockfileRules | undefined;
}

/**
 * Sorts out what a writer did to lockfiles. One that Andon is about to lock is put back first, so that nothing of the
 * writer's is in it even if locking fails or is put off. A hand edit stays in the pending commit, for the guard to refuse.
 */
export async function reviewLockfiles(
  written: PendingCommit,
  { base, start, setup, upgrade, rules }: ReviewRequest,
): Promise<{ pending: PendingCommit; review: LockfileReview }> {
  const review: LockfileReview = { handEdited: [], byWriter: [], leftOut: [] };
  if (!rules) return { pending: written, review };
  const [original, before, after] = [await base.tree(), await start.tree(), await written.tree()];
  const changed = changedPaths(original, after);
  const differs = (path: string, tree: Tree): boolean => tree.get(path)?.object !== after.get(path)?.object;
  const isData = (path: string): boolean => isSampleData(path) || (rules.isTest(path) && !original.has(path));
  const removed = new Set(changed.filter((path) => !after.has(path)).map((path) => original.get(path)?.object));
  const isMoved = (path: string): boolean => !original.has(path) && removed.has(after.get(path)?.object);
  const lockfiles = changed.filter(
    (path) => isLockfile(path) && (isFile(original, path) || isFile(after, path)) && !isData(path) && !isMoved(path),
  );
  if (lockfiles.length === 0) return { pending: written, review };

  // A plan may well list the lockfile of a project that has chosen to ignore it.
  const isUnwanted = (path: string): boolean => !written.kept.has(path) || written.forced.includes(path);
  review.leftOut = lockfiles.filter((path) => !original.has(path) && !before.has(path) && isUnwanted(path));
  let pending = await written.withEntries(new Map(review.leftOut.map((path) => [path, undefined])));
  const jobs = [...(await neededJobs(base, start, pending, setup)), ...(await upgradeJobs(upgrade, pending, setup))];
  const locked = new Set(jobs.map(lockfileOf));
  const restored = new Map<string, TreeEntry | undefined>();
  const emptied = new Map<string, string>();

  for (const path of lockfiles.filter((path) => !review.leftOut.includes(path))) {
    if (!after.has(path)) {
      if (differs(path, before) && !mayBeDeleted(path, original, after, rules)) review.handEdited.push(path);
    } else if (locked.has(path)) {
      if (before.has(path)) restored.set(path, before.get(path));
      else emptied.set(path, '');
    } else if (!isLockable(path) && (await changesDependencies(path, base, pending))) {
      review.byWriter.push(path);
    } else if (differs(path, before) || (!isLockable(path) && (await changesDependencies(path, base, start)))) {
      review.handEdited.push(path);
    }
  }
  pending = await (await pending.withEntries(restored)).with(emptied);
  // Some tools make a lockfile wherever one is needed.
  return { pending, review: { ...review, leftOut: review.leftOut.filter((path) => !locked.has(path)) } };
}

/** A lockfile goes with its manifest, or by plan where the manifest has another. */
function mayBeDeleted(path: string, original: Tree, after: Tree, { planned }: LockfileRules): boolean {
  const manifest = manifestOf(path) ?? '';
  const hasAnother = (): boolean =>
    filesOf(after).some((other) => manifestOf(other) === manifest && original.has(other));
  return !after.has(manifest) || (planned.includes(path) && hasAnother());
}

/** For a lockfile that Andon cannot write: whether the manifests that belong to it declare other dependencies. */
async function changesDependencies(lockfile: string, base: Revision, head: Revision): Promise<boolean> {
  const tree = await head.tree();
  const nearestTo = (path: string): string | undefined =>
    ['.', ...prefixesOf(path).slice(0, -1)]
      .map((folder) => posix.join(folder, posix.basename(lockfile)))
      .findLast((candidate) => tree.has(candidate));
  for (const path of changedPaths(await base.tree(), tree)) {
    if (!lockfileFollows(lockfile, path) || isSampleData(path) || nearestTo(path) !== lockfile) continue;
    const [before, after] = [await textOf(base, path), await textOf(head, path)];
    const isMember = path !== manifestOf(lockfile);
    if (!isDeepStrictEqual(declarationsIn(path, before, isMember), declarationsIn(path, after, isMember))) return true;
  }
  return false;
}
