import { type Cache, removeFolder } from '@andon/cache';
import type { Artifacts, Change } from '@andon/run';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { writeBundle } from './bundle';
import { BOM, encode, exactEncodingOf, wideEncodingOf } from './encoding';
import { Git } from './git';
import { createGitDirectory } from './git-directory';
import { parentOptions, type Revision } from './mirror';
import { isFile, setEntries, type TreeEntry } from './tree';

/** A path to put back as the base has it, or lacks it, or else to give this text in the base's encoding. */
export interface Restoration {
  path: string;
  text?: string;
}

export interface Composition {
  base: Revision;
  head: Revision;
  /** Has the files as they are put back. */
  from: Revision;
  restorations: readonly Restoration[];
}

/** A commit on the base with the head's files, apart from those that are put back. */
export async function compose(
  { base, head, from, restorations }: Composition,
  cache: Cache,
  artifacts: Artifacts,
): Promise<Change> {
  const folder = await cache.scratch();
  try {
    const gitDir = join(folder, 'git');
    const alternates = [...new Set([...head.objects, ...from.objects])];
    await createGitDirectory(gitDir, { like: base.commit, alternates, shallow: base.shallow });
    const git = Git.own(gitDir);
    const before = await from.tree();
    const entries = new Map<string, TreeEntry | undefined>();
    for (const { path, text } of restorations) {
      const old = isFile(before, path) ? before.get(path) : undefined;
      const object = text === undefined ? old?.object : await storeLike(git, old, text);
      entries.set(path, object ? { mode: old?.mode ?? '100644', object } : undefined);
    }
    await git.text(['read-tree', head.commit]);
    await setEntries(git, base.commit, entries);
    const tree = await git.text(['write-tree']);
    const commit = await git.text(['commit-tree', ...parentOptions(base), '-m', 'Part of the change', tree]);
    return { commit, tree, bundle: await artifacts.put(writeBundle(git, { commit, shallow: [], since: base.commit })) };
  } finally {
    await removeFolder(folder);
  }
}

async function storeLike(git: Git, old: TreeEntry | undefined, text: string): Promise<string> {
  const bytes = old ? await git.bytes(['cat-file', 'blob', old.object]) : Buffer.alloc(0);
  const bom = wideEncodingOf(bytes) && !text.startsWith(BOM) ? BOM : '';
  const input = Readable.from(encode(bom + text, exactEncodingOf(bytes)));
  return git.text(['hash-object', '-w', '--stdin'], { input });
}
