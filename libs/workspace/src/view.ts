import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Cache } from './cache';
import { digest } from './digest';
import { joinNul } from './git';
import { createGitDirectory } from './git-directory';
import { borrowing, type Revision } from './mirror';

// Setup resets access times, which git would otherwise take for edits.
const CONFIG = `[core]
trustctime = false
[gc]
auto = 0
[user]
name = Andon
email = andon@localhost
`;

/** A layer with the throwaway `.git` that commands see. */
export interface View {
  layer: string;
  /** The revision's own commit, or a stand-in without its hidden files. */
  commit: string;
  exact: boolean;
}

/**
 * The `.git` is a clone of depth one. It cannot borrow the mirror's objects, where hidden files are, present and past.
 * With `onBase`, the layer goes on top of the base's and holds only what that lacks.
 */
export async function viewOf(
  cache: Cache,
  revision: Revision,
  hidden: readonly string[],
  onBase?: View,
): Promise<View> {
  const entry = await cache.entry('views', digest(revision.commit, hidden, onBase?.commit), async (folder) => {
    const gitDir = join(folder, 'layer/.git');
    await createGitDirectory(gitDir, { like: revision.commit, config: CONFIG });
    const drafts = join(folder, 'drafts');
    await mkdir(drafts);
    const lower = onBase ? [join(onBase.layer, '.git/objects')] : [];
    const git = borrowing(revision.git, [...revision.objects, ...lower]).with({
      GIT_OBJECT_DIRECTORY: drafts,
      GIT_INDEX_FILE: join(onBase ? folder : gitDir, 'index'),
    });

    let commit = revision.commit;
    if (!onBase || hidden.length > 0) await git.text(['read-tree', commit]);
    if (hidden.length > 0) {
      const removals = hidden.map((path) => `0 ${'0'.repeat(commit.length)}\t${path}`);
      await git.text(['update-index', '-z', '--index-info'], { input: joinNul(removals) });
    }
    if (hidden.length > 0 || (onBase && !onBase.exact)) {
      const tree = hidden.length > 0 ? await git.text(['write-tree']) : `${commit}^{tree}`;
      commit = await git.text([
        'commit-tree',
        '-m',
        onBase ? 'The change so far' : 'The base',
        ...(onBase ? ['-p', onBase.commit] : []),
        tree,
      ]);
    }
    const root = onBase?.commit ?? commit;
    const revisions = [`--shallow ${root}`, commit, ...(onBase ? [`^${root}`] : [])];
    await git.text(['pack-objects', '--revs', '--quiet', '--window=0', join(gitDir, 'objects/pack/pack')], {
      input: `${revisions.join('\n')}\n`,
    });
    await writeFile(join(gitDir, 'shallow'), `${root}\n`);
    await writeFile(join(gitDir, 'refs/heads/main'), `${commit}\n`);
  });
  const layer = join(entry, 'layer');
  const commit = (await readFile(join(layer, '.git/refs/heads/main'), 'utf8')).trim();
  return { layer, commit, exact: commit === revision.commit };
}
