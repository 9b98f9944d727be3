import { type Cache, digest } from '@andon/cache';
import { joinNul, type Revision, splitNul } from '@andon/git';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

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
  const { tips = [base.commit] } = base;
  return (await Promise.all(tips.map((tip, index) => pathsAdded(cache, base, tip, tips[index - 1])))).flat();
}
