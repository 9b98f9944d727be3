import { cloneError, gitWithRemote, isUrl, withoutLogin } from '@andon/git';
import { withTemporaryFolder } from '@andon/home';
import type { ImportRequest } from '@andon/protocol';
import { type Parsed, problemsOf } from '@andon/settings';
import { join, resolve } from 'node:path';
import { readImportFolder } from './read';

const CLONE_TIMEOUT_MS = 5 * 60_000;

async function clone(url: string, ref: string, folder: string): Promise<void> {
  const git = await gitWithRemote(folder, url);
  const env = { GIT_DIR: join(folder, '.git'), GIT_WORK_TREE: folder, GIT_LFS_SKIP_SMUDGE: '1' };
  try {
    for (const args of [['init'], ['fetch', '--depth=1', '--', 'origin', ref], ['checkout', 'FETCH_HEAD']])
      await git.text(args, { env, timeoutMs: CLONE_TIMEOUT_MS });
  } catch (error) {
    throw cloneError(url, error, 'Check the URL and --ref, and that `git clone` reaches it without a password.');
  }
}

/** The files of a folder, or of a git repository at `ref`. */
export async function fetchFiles(
  location: string,
  ref?: string,
): Promise<{ source: string; files: Parsed<ImportRequest['files']> }> {
  const source = isUrl(location) ? location : resolve(location);
  if (!isUrl(location) && ref === undefined) return { source, files: await readImportFolder(location) };
  return withTemporaryFolder('andon-import-', async (folder) => {
    await clone(source, ref ?? 'HEAD', folder);
    const files = await readImportFolder(folder);
    for (const problem of problemsOf(files)) problem.file = problem.file.replace(folder, withoutLogin(source));
    return { source: withoutLogin(source), files };
  });
}
