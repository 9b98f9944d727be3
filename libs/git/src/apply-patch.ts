import { type Git, GitError } from './git';
import { RepositoryError } from './repository/repository-error';

/** Applies a unified diff to the index, which holds the commit `base`. No file is ever written. */
export async function applyPatch(git: Git, base: string, patch: string): Promise<void> {
  // Git's own first line never ends in CR, so one that does means that an editor converted the whole file.
  const saved = patch.replace(/^\uFEFF/, '');
  const input = /^[^\n]*\r\n/.test(saved) ? saved.replaceAll('\r\n', '\n') : saved;
  try {
    await git.text(['apply', '--cached', '--whitespace=nowarn'], { input: input.replace(/(?<!\n)$/, '\n') });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new RepositoryError(`The patch does not apply to ${base.slice(0, 12)}: ${error.reason}`);
  }
}
