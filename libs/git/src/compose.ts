import { Readable } from 'node:stream';
import { BOM, encode, exactEncodingOf, wideEncodingOf } from './encoding';
import type { Git } from './git';
import type { Revision } from './mirror';
import { isFile, setEntries, type TreeEntry } from './tree';

/** A path to put back as the base has it, or lacks it, or else to give this text in the base's encoding. */
export interface Restoration {
  path: string;
  text?: string;
}

/** Puts paths of the index back as `from` has them. */
export async function restorePaths(git: Git, from: Revision, restorations: readonly Restoration[]): Promise<void> {
  const before = await from.tree();
  const entries = new Map<string, TreeEntry | undefined>();
  for (const { path, text } of restorations) {
    const old = isFile(before, path) ? before.get(path) : undefined;
    const object = text === undefined ? old?.object : await storeLike(git, old, text);
    entries.set(path, object ? { mode: old?.mode ?? '100644', object } : undefined);
  }
  await setEntries(git, from.commit, entries);
}

async function storeLike(git: Git, old: TreeEntry | undefined, text: string): Promise<string> {
  const bytes = old ? await git.bytes(['cat-file', 'blob', old.object]) : Buffer.alloc(0);
  const bom = wideEncodingOf(bytes) && !text.startsWith(BOM) ? BOM : '';
  const input = Readable.from(encode(bom + text, exactEncodingOf(bytes)));
  return git.text(['hash-object', '-w', '--stdin'], { input });
}
