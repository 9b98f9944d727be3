import type { GuardRecord } from '@andon/run';
import { listPaths } from './list-paths';

export interface ScannedFile {
  path: string;
  addedLines: number;
  /** The kinds of credential that the added lines hold. */
  kinds: readonly string[];
}

export function checkSecrets(files: readonly ScannedFile[]): GuardRecord {
  const lines = files.reduce((sum, file) => sum + file.addedLines, 0);
  const record = { guard: 'secrets', examined: { files: files.length, lines } };
  const refuse = (message: string): GuardRecord => ({ ...record, refusal: { code: 'secret_in_diff', message } });
  if (files.length === 0) return refuse('There were no files to search for secrets.');
  const found = files
    .filter(({ kinds }) => kinds.length > 0)
    .map(({ path, kinds }) => `${path} (${[...new Set(kinds)].join(', ')})`);
  return found.length > 0
    ? refuse(`The change holds what looks like a credential, so it was not stored: ${listPaths(found)}.`)
    : record;
}
