import { posix } from 'node:path';
import { splitNul } from '../git';
import { listTree, parseTree } from '../tree';
import { RepositoryError } from './repository-error';
import type { Origin } from './origin';

const SUBMODULE_MODE = '160000';
const LFS_POINTER = '^oid sha256:[0-9a-f]{64}$';

/** A bundle holds neither submodules nor LFS content, and agents would be paid to guess why the tests fail. */
export async function refuseUnsupported({ git, baseCommit, location }: Origin): Promise<void> {
  const entries = [...parseTree(await listTree(git, baseCommit))];
  const submodule = entries.find(([, { mode }]) => mode === SUBMODULE_MODE)?.[0];
  if (submodule) {
    throw new RepositoryError(
      `${location} has a submodule at ${submodule}, and Andon cannot bring submodules into its sandbox. ` +
        'Use --base with a commit that holds those files itself, or that does without them.',
    );
  }

  const attributes = entries.filter(([path]) => posix.basename(path) === '.gitattributes');
  if (attributes.length === 0) return;
  const input = attributes.map(([, { object }]) => `${object}\n`).join('');
  if (!(await git.text(['cat-file', '--batch'], { input })).includes('filter=lfs')) return;
  const pointers = await git.optional(['grep', '-lzIE', '--no-color', '-e', LFS_POINTER, baseCommit]);
  const pointer = splitNul(pointers ?? '')[0]?.slice(baseCommit.length + 1);
  if (pointer) {
    throw new RepositoryError(
      `${location} keeps ${pointer} in Git LFS, and Andon cannot bring LFS files into its sandbox. ` +
        'Use --base with a commit that holds those files itself (see `git lfs migrate export`), or that does without them.',
    );
  }
}
