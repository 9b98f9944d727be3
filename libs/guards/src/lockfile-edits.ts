import { matcherOf, type GuardRecord } from '@andon/run';
import { listPaths } from './list-paths';

export interface LockfileEdits {
  /** All that the change touches. */
  paths: readonly string[];
  /** Lockfiles that the writer changed itself, with no change of dependencies that calls for it. */
  handEdited: readonly string[];
}

/** A lockfile decides which code is installed, and reviewers read only a summary of it. */
export function checkLockfiles({ paths, handEdited }: LockfileEdits, allowProtected: readonly string[]): GuardRecord {
  const record = { guard: 'lockfiles', examined: { paths: paths.length } };
  if (paths.length === 0) {
    return { ...record, refusal: { code: 'empty_diff', message: 'There were no paths to check for lockfiles.' } };
  }
  const isExempt = matcherOf(allowProtected);
  const refused = handEdited.filter((path) => !isExempt(path));
  if (refused.length === 0) return record;
  const message =
    `The writer changed lockfiles itself, and no change of dependencies calls for that: ${listPaths(refused)}. ` +
    'A writer edits the manifest, or calls update_dependencies with `upgrade`. ' +
    'If the change is wanted as it is, `andon retry` takes `--allow-protected GLOB`.';
  return { ...record, refusal: { code: 'protected_path', message } };
}
