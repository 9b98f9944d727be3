import { type Cache, removeFolder } from '@andon/cache';
import type { Artifacts, Change } from '@andon/run';
import { writeBundle } from './bundle';
import { Git, GitError } from './git';
import { createGitDirectory } from './git-directory';
import { RepositoryError } from './repository/repository-error';
import type { Revision } from './mirror';

/** Commits a unified diff on the base. It goes straight into the index, so no file is ever written. */
export async function applyPatch(
  { base, patch, message }: { base: Revision; patch: string; message: string },
  cache: Cache,
  artifacts: Artifacts,
): Promise<Change> {
  const folder = await cache.scratch();
  try {
    await createGitDirectory(folder, { like: base.commit, alternates: base.objects, shallow: base.shallow });
    const git = Git.own(folder);
    await git.text(['read-tree', base.commit]);
    // Git's own first line never ends in CR, so one that does means that an editor converted the whole file.
    const saved = patch.replace(/^\uFEFF/, '');
    const input = /^[^\n]*\r\n/.test(saved) ? saved.replaceAll('\r\n', '\n') : saved;
    await git
      .text(['apply', '--cached', '--whitespace=nowarn'], { input: input.replace(/(?<!\n)$/, '\n') })
      .catch((error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        throw new RepositoryError(`The patch does not apply to ${base.commit.slice(0, 12)}: ${error.reason}`);
      });
    const tree = await git.text(['write-tree']);
    const commit = await git.text(['commit-tree', '-p', base.commit, tree], { input: message });
    return { commit, tree, bundle: await artifacts.put(writeBundle(git, { commit, shallow: [], since: base.commit })) };
  } finally {
    await removeFolder(folder);
  }
}
