import type { Artifacts, Change } from '@andon/run';
import { removeFolder } from '@andon/sandbox';
import { join } from 'node:path';
import { writeBundle } from './bundle';
import type { Cache } from './cache';
import type { Restoration } from './contract';
import { Git, joinNul } from './git';
import { createGitDirectory } from './git-directory';
import { parentOptions, type Revision } from './mirror';
import { isFile } from './tree';

export interface Composition {
  base: Revision;
  head: Revision;
  restorations: readonly Restoration[];
}

/** A commit on the base with the head's files, apart from those that are put back. */
export async function compose(
  { base, head, restorations }: Composition,
  cache: Cache,
  artifacts: Artifacts,
): Promise<Change> {
  const folder = await cache.scratch();
  try {
    const gitDir = join(folder, 'git');
    await createGitDirectory(gitDir, { like: base.commit, alternates: head.objects, shallow: base.shallow });
    const git = Git.own(gitDir);
    const before = await base.tree();
    const entries: string[] = [];
    for (const { path, text } of restorations) {
      const old = isFile(before, path) ? before.get(path) : undefined;
      const object =
        text === undefined ? old?.object : await git.text(['hash-object', '-w', '--stdin'], { input: text });
      entries.push(
        object ? `${old?.mode ?? '100644'} ${object}\t${path}` : `0 ${'0'.repeat(base.commit.length)}\t${path}`,
      );
    }
    await git.text(['read-tree', head.commit]);
    await git.text(['update-index', '-z', '--index-info'], { input: joinNul(entries) });
    const tree = await git.text(['write-tree']);
    const commit = await git.text(['commit-tree', ...parentOptions(base), '-m', 'Part of the change', tree]);
    return { commit, tree, bundle: await artifacts.put(writeBundle(git, { commit, shallow: [], since: base.commit })) };
  } finally {
    await removeFolder(folder);
  }
}
