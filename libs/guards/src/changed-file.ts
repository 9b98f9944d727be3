/** One file of a diff that was read from git. */
export interface ChangedFile {
  path: string;
  previousPath?: string;
  added: number;
  removed: number;
  linkTarget?: string;
}

export const touchedPaths = (files: readonly ChangedFile[]): string[] => [
  ...new Set(files.flatMap((file) => (file.previousPath ? [file.previousPath, file.path] : [file.path]))),
];
