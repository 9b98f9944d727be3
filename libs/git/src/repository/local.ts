import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Git, GitError } from '../git';
import { RepositoryError } from './repository-error';
import type { Origin } from './origin';

/** The top of the repository that holds a folder. */
export async function findTop(location: string): Promise<{ top: string; checkedOut: boolean }> {
  const folder = resolve(location);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new RepositoryError(`There is no folder ${folder}. Give --repo the folder or the URL of a git repository.`);
  }
  try {
    const git = Git.user(folder);
    const checkedOut = (await git.text(['rev-parse', '--is-inside-work-tree'])) === 'true';
    return { top: await git.text(['rev-parse', checkedOut ? '--show-toplevel' : '--absolute-git-dir']), checkedOut };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.code === 'ENOENT') throw new RepositoryError('Andon needs git, and it is not on PATH. Install it.');
    if (!error.reason.includes('not a git repository'))
      throw new RepositoryError(`Cannot read ${folder}: ${error.reason}`);
    throw new RepositoryError(
      `${folder} is not a git repository. Run Andon inside one, name one with --repo, or run \`git init\` and commit.`,
    );
  }
}

export async function openLocal(location: string, base: string | undefined): Promise<Origin> {
  const { top, checkedOut } = await findTop(location);
  const git = Git.user(top);
  // andon.yaml is read from disk, so an edit to it is part of the run.
  const status = ['status', '--porcelain', '--untracked-files=normal', '--no-renames', '--', ':(exclude)andon.yaml'];
  const [baseCommit, edits, andon] = await Promise.all([
    resolveBase(git, base ?? 'HEAD'),
    checkedOut ? git.text(status) : '',
    git.commitOf('refs/heads/andon'),
  ]);
  if (!baseCommit) {
    throw new RepositoryError(
      base === undefined
        ? `${top} has no commits. Andon works from a commit, so commit your files first.`
        : `${top} has no branch, tag or commit "${base}". Check --base, or fetch it first.`,
    );
  }
  const hasUncommittedWork = edits !== '';
  return { git, location: top, local: true, checkedOut, baseCommit, hasUncommittedWork, branchNamedAndon: !!andon };
}

/** Git treats some unknown names, such as `@{upstream}` without one, as fatal. */
export async function resolveBase(git: Git, base: string): Promise<string | undefined> {
  try {
    const commit = await git.commitOf(base);
    return commit?.startsWith('^') ? undefined : commit;
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 128) return undefined;
    throw error;
  }
}
