import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { Cache } from '../cache';
import { digest } from '../digest';
import { Git, joinNul, splitNul } from '../git';
import { createGitDirectory } from '../git-directory';
import type { Revision } from '../mirror';

/** Every path that a commit after `since` has brought in, up to `commit`. A merge counts for what no parent had. */
export async function pathsAdded(
  cache: Cache,
  { git, shallow }: Revision,
  commit: string,
  since?: string,
): Promise<string[]> {
  const entry = await cache.entry('views', digest('paths', commit, since, shallow), async (folder) => {
    const log = ['log', '--format=', '--name-only', '-z', '-c', '--root', '--no-renames', '--diff-filter=A'];
    const paths = new Set(splitNul(await git.text([...log, commit, ...(since ? [`^${since}`] : [])])));
    await writeFile(join(folder, 'paths'), joinNul([...paths]));
  });
  return splitNul(await readFile(join(entry, 'paths'), 'utf8'));
}

/** Read bundle by bundle, so that a new base costs only its new commits. */
export async function pathsInHistory(cache: Cache, base: Revision): Promise<string[]> {
  const tips = [...new Set([...(base.tips ?? []), base.commit])];
  return (await Promise.all(tips.map((tip, index) => pathsAdded(cache, base, tip, tips[index - 1])))).flat();
}

/**
 * Packs into `objects` a copy of the base's history in which these paths never existed. Gives the commit that stands
 * for each of `commits` there.
 */
export function rewriteWithout(
  cache: Cache,
  base: Revision,
  { paths, commits, objects }: { paths: readonly string[]; commits: readonly string[]; objects: string },
): Promise<Map<string, string>> {
  return cache.withScratch(async (folder) => {
    await createGitDirectory(folder, { like: base.commit, alternates: base.objects, shallow: base.shallow });
    await writeFile(join(folder, 'packed-refs'), commits.map((commit) => `${commit} refs/old/${commit}\n`).join(''));
    const git = Git.own(folder);
    const exported = git.stream([
      ...['fast-export', '--no-data', '--reencode=no', '--use-done-feature', '--refspec=refs/old/*:refs/new/*'],
      // Without these, git would leave out the commits that touch only those paths.
      ...['--full-history', '--sparse', '--glob=refs/old'],
      ...['--', ...paths.map((path) => `:(exclude,literal)${path}`)],
    ]);
    await git.text(['fast-import', '--quiet', '--done', '--date-format=raw-permissive'], {
      input: Readable.from(exported),
    });
    const copies = (await git.text(['rev-parse', ...commits.map((commit) => `refs/new/${commit}`)])).split('\n');
    await git.text(['pack-objects', '--revs', '--quiet', '--delta-base-offset', join(objects, 'pack/pack')], {
      input: `${copies.join('\n')}\n`,
    });
    return new Map(commits.map((commit, index) => [commit, copies[index] ?? '']));
  });
}
