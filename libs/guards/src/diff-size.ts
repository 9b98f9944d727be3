import { isLockfile } from '@andon/ecosystems';
import type { GuardRecord } from '@andon/run';
import type { ChangedFile } from './changed-file';

/** About 100,000 tokens of code: with the ticket and the plan, what a reviewer can be shown whole. */
export const MAX_DIFF_CHARACTERS = 300_000;

export interface SizeLimits {
  files: number;
  changedLines: number;
}

/** Reviewers get a summary of a lockfile, so its lines do not count. */
export function checkDiffSize(changed: readonly ChangedFile[], limits: SizeLimits): GuardRecord {
  const files = changed.length;
  const source = changed.filter((file) => !isLockfile(file.path));
  const lines = source.reduce((sum, file) => sum + file.added + file.removed, 0);
  const characters = source.reduce((sum, file) => sum + file.patch.length, 0);
  const record = { guard: 'diff_size', examined: { files, lines, characters } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'diff_too_large', message } });

  if (files === 0 || changed.some((file) => file.patch === '')) {
    return { ...record, refusal: { code: 'empty_diff', message: 'There was no diff to measure.' } };
  }
  if (files > limits.files) return refuse(`The change has ${files} files, and limits.files allows ${limits.files}.`);
  if (lines > limits.changedLines) {
    return refuse(`The change has ${lines} changed lines, and limits.changedLines allows ${limits.changedLines}.`);
  }
  if (characters > MAX_DIFF_CHARACTERS) {
    return refuse(`The diff has ${characters} characters, and a reviewer can be shown ${MAX_DIFF_CHARACTERS}.`);
  }
  return record;
}
