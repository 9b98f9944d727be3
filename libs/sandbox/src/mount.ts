export const WORKSPACE = '/workspace';
export const SANDBOX_UID = 1000;
/** Fixed, because virtualenvs and package caches record their own path. */
export const SANDBOX_HOME = '/sandbox/home';

/** What a command finds at the path `at`. A later mount covers an earlier one. */
export type Mount =
  | { kind: 'read' | 'write'; at: string; from: string }
  | { kind: 'overlay'; at: string; layers: readonly string[]; upper: string; work: string }
  | { kind: 'link'; at: string; target: string }
  | { kind: 'text'; at: string; text: string }
  | { kind: 'empty'; at: string }
  | { kind: 'memory'; at: string; maxBytes?: number };

export function readOnly(path: string): Mount {
  return { kind: 'read', at: path, from: path };
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** The host's folders that take what a command writes. */
export const writtenFolders = (mounts: readonly Mount[]): string[] =>
  mounts.flatMap((mount) => {
    if (mount.kind === 'overlay') return mount.upper;
    return mount.kind === 'write' ? mount.from : [];
  });
