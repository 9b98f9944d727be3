import type { GuardRecord } from '@andon/run';
import type { ChangedFile } from './changed-file';

/** `earlierTrees` are those that writers have already handed in, so that none can be handed in twice. */
export function checkEmptyDiff(
  files: readonly ChangedFile[],
  tree: string,
  earlierTrees: readonly string[],
): GuardRecord {
  const record = { guard: 'empty_diff', examined: { files: files.length, earlierChanges: earlierTrees.length } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'empty_diff', message } });
  if (files.length === 0) return refuse('The writer reported success, but git shows no change against the base.');
  if (earlierTrees.includes(tree)) return refuse('The writer handed in the same change as an earlier step.');
  return record;
}
