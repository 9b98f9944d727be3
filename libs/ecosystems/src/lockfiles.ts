import { posix } from 'node:path';
import { collect } from './all';
import type { Ecosystem, LockCommand, Lockfile } from './ecosystem';
import { anyName } from './formats/patterns';

/** A lockfile that Andon can write. */
export interface LockTool extends LockCommand {
  ecosystem: Ecosystem;
  lockfile: string;
  manifest: string;
}

export const LOCK_TOOLS: readonly LockTool[] = collect((ecosystem) =>
  ecosystem.lockfiles?.flatMap(({ name, manifest, command }) =>
    command ? { ...command, ecosystem, manifest, lockfile: name } : [],
  ),
);

const BY_NAME = new Map(collect(({ lockfiles }) => lockfiles).map((lockfile) => [lockfile.name, lockfile]));

export const lockfileAt = (path: string): Lockfile | undefined => BY_NAME.get(path.slice(path.lastIndexOf('/') + 1));

export const isLockfile = (path: string): boolean => lockfileAt(path) !== undefined;

export const isLockable = (path: string): boolean => lockfileAt(path)?.command !== undefined;

/** The manifest beside a lockfile. Undefined for any other file. */
export function manifestOf(path: string): string | undefined {
  const lockfile = lockfileAt(path);
  return lockfile && path.slice(0, -lockfile.name.length) + lockfile.manifest;
}

/** Whether a lockfile of this kind changes with such a file, wherever the two lie. */
export function lockfileFollows(lockfile: string, path: string): boolean {
  const { manifest, follows = [] } = lockfileAt(lockfile) ?? {};
  return posix.basename(path) === manifest || anyName([follows].flat()).test(path);
}

export const entryPattern = (tool: LockCommand, name: string): RegExp =>
  new RegExp(tool.entry(name.replaceAll('.', '\\.')), 'im');
