import { diskShortage, SPACE_TO_WRITE } from '@andon/home';
import type { Artifacts, Change, Source } from '@andon/run';
import { importBundle } from '../bundle';
import { Git, GitError } from '../git';
import { RepositoryError } from './repository-error';
import { findTop } from './local';

export interface BranchRequest {
  folder: string;
  branch: string;
  source: Source;
  change: Pick<Change, 'commit' | 'bundle'>;
  artifacts: Pick<Artifacts, 'read'>;
}

/** Adds the change's objects and one ref. It runs no hook, and writes neither FETCH_HEAD nor the index. */
export async function createBranch({ folder, branch, source, change, artifacts }: BranchRequest): Promise<void> {
  const { top } = await findTop(folder);
  const git = Git.user(top);
  const ref = `refs/heads/${branch}`;
  if (branch.startsWith('-') || (await git.optional(['check-ref-format', ref])) === undefined) {
    throw new RepositoryError(`"${branch}" is not a valid branch name. Choose another.`);
  }
  const exists = async (): Promise<boolean> => {
    const commit = await git.commitOf(ref);
    if (commit === undefined || commit === change.commit) return commit !== undefined;
    throw new RepositoryError(
      `The branch ${branch} in ${top} already points to another commit. Rename or delete it first.`,
    );
  };
  if (await exists()) return;
  // Git gives no cause when it cannot write a ref.
  const lack = diskShortage(top, SPACE_TO_WRITE);
  if (lack) throw lack;

  if (!(await git.commitOf(source.baseCommit))) {
    for (const bundle of source.bundles) await importBundle(git, artifacts, bundle);
  }
  await importBundle(git, artifacts, change.bundle);
  try {
    await git.text(['rev-list', '--objects', '--quiet', change.commit, '--not', '--all']);
    // The empty old value makes git refuse a branch that exists.
    await git.text(['update-ref', '--no-deref', '-m', 'andon: create branch', ref, change.commit, '']);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (await exists()) return;
    throw new RepositoryError(
      `Cannot create the branch ${branch} in ${top}: ${error.reason}\n` +
        `Check that no branch's name is in its way, and that this clone has the history of ${source.baseCommit}.`,
    );
  }
}
