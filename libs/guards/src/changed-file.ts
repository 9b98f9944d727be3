/** One file of a diff that was read from git. */
export interface ChangedFile {
  path: string;
  previousPath?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  added: number;
  removed: number;
  /** This file's part of the diff. */
  patch: string;
  linkTarget?: string;
}

export const touchedPaths = (files: readonly ChangedFile[]): string[] => [
  ...new Set(files.flatMap((file) => (file.previousPath ? [file.previousPath, file.path] : [file.path]))),
];

/** The lines that a patch adds or removes. What stands before its first hunk is a header. */
export function linesOf({ patch }: Pick<ChangedFile, 'patch'>, sign: '+' | '-'): string[] {
  const lines = patch.split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return firstHunk < 0 ? [] : lines.slice(firstHunk).flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
}
