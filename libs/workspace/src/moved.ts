import { isInstallFolder } from '@andon/ecosystems';
import type { BigIntStats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { scan } from './scan';
import type { WorkspaceState } from './state';

const signatureOf = ({ size, mtimeNs }: BigIntStats): string => `${size} ${mtimeNs}`;

/** Where deleted files went. A move keeps a file's size and time, which a build's output does not. */
export async function findMoved(
  { copy, edits, context, head }: WorkspaceState,
  deleted: readonly string[],
): Promise<string[]> {
  if (deleted.length === 0) return [];
  const gone = new Map<string, { count: number; found: string[] }>();
  for (const path of deleted) {
    const stat =
      edits.before.get(path)?.stat ??
      (await lstat(join(context.checkout, path), { bigint: true }).catch(() => undefined));
    if (stat) gone.set(signatureOf(stat), { count: (gone.get(signatureOf(stat))?.count ?? 0) + 1, found: [] });
  }
  const tracked = await head.tree();
  for (const [path, { stat }] of await scan(copy.workspace.written, isInstallFolder)) {
    if (stat.isFile() && !tracked.has(path)) gone.get(signatureOf(stat))?.found.push(path);
  }
  // More than went away means that a build copied them with their times.
  return [...gone.values()].flatMap(({ count, found }) => (found.length <= count ? found : []));
}
