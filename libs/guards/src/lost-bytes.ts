import type { GuardRecord } from '@andon/run';
import { linesOf, type ChangedFile } from './changed-file';
import { listPaths } from './list-paths';

const countReplacements = (file: ChangedFile, sign: '+' | '-'): number =>
  linesOf(file, sign).join().split('\uFFFD').length;

/** For files that were not UTF-8. A program that reads one as UTF-8 and saves it leaves U+FFFD where its letters were. */
export function checkLostBytes(files: readonly ChangedFile[]): GuardRecord {
  const record = { guard: 'lost_bytes', examined: { files: files.length } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'out_of_scope', message } });
  if (files.length === 0) return refuse('There were no files to check for lost bytes.');
  const damaged = files.filter((file) => countReplacements(file, '+') > countReplacements(file, '-'));
  return damaged.length > 0
    ? refuse(
        `The change replaces letters with U+FFFD, because files that are not UTF-8 were read as if they were: ${listPaths(damaged.map(({ path }) => path))}.`,
      )
    : record;
}
