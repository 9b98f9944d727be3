import { compareTrees, prefixesOf, type Revision, textOf } from '@andon/git';
import { manifestOf } from '@andon/lockfiles';
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { declarationsIn } from './declarations';
import { SAMPLES } from './dependency-tree';

/** Beside the manifests of its own name, what else a lockfile follows. */
const FURTHER: Record<string, RegExp | undefined> = {
  Gemfile: /\.gemspec$|(^|\/)version\.rb$/,
  'go.work': /(^|\/)go\.mod$/,
};

/** For a lockfile that Andon cannot write: whether the manifests that belong to it declare other dependencies. */
export async function declaresAnew(lockfile: string, base: Revision, head: Revision): Promise<boolean> {
  const tree = await head.tree();
  const { altered, addedOrRemoved } = compareTrees(await base.tree(), tree);
  const name = posix.basename(manifestOf(lockfile) ?? '');
  const nearestTo = (path: string): string | undefined =>
    ['.', ...prefixesOf(path).slice(0, -1)]
      .map((folder) => posix.join(folder, posix.basename(lockfile)))
      .findLast((candidate) => tree.has(candidate));
  for (const path of [...altered, ...addedOrRemoved]) {
    const isManifest = posix.basename(path) === name || FURTHER[name]?.test(path);
    if (!isManifest || SAMPLES.test(path) || nearestTo(path) !== lockfile) continue;
    const [before, after] = [await textOf(base, path), await textOf(head, path)];
    const isMember = path !== manifestOf(lockfile);
    if (!isDeepStrictEqual(declarationsIn(path, before, isMember), declarationsIn(path, after, isMember))) return true;
  }
  return false;
}
