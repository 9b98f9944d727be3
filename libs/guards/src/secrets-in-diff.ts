import type { GuardRecord } from '@andon/run';
import { listPaths } from './list-paths';

export interface ScannedFile {
  path: string;
  addedLines: number;
  /** The kinds of credential that the added lines hold. */
  kinds: readonly string[];
  /** It gains Andon's mark for a secret, while the change takes a secret away. */
  hasMarkForSecret?: boolean;
}

export function checkSecrets(files: readonly ScannedFile[]): GuardRecord {
  const lines = files.reduce((sum, file) => sum + file.addedLines, 0);
  const record = { guard: 'secrets', examined: { files: files.length, lines } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'secret_in_diff', message } });
  if (files.length === 0) return refuse('There were no files to search for secrets.');
  const found = files
    .filter(({ kinds }) => kinds.length > 0)
    .map(({ path, kinds }) => `${path} (${[...new Set(kinds)].join(', ')})`);
  if (found.length > 0)
    return refuse(`The change holds what looks like a credential, so it was not stored: ${listPaths(found)}.`);
  const marked = files.filter((file) => file.hasMarkForSecret).map(({ path }) => path);
  return marked.length > 0
    ? refuse(
        `The change puts Andon's mark for a secret where the value was, so it was not stored: ${listPaths(marked)}.`,
      )
    : record;
}
