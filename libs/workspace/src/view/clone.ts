import { createGitDirectory } from '@andon/git';
import { type Mount, WORKSPACE } from '@andon/sandbox';
import { copyFile, lstat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFiles } from '../layer';
import type { View } from './view';

const HISTORY = '/sandbox/history';

// The index was made for the cached checkout, with which a sandbox's files share only their size and time.
// `origin` is the clone itself, so that a script's `git fetch` works without network.
const CONFIG = `[core]
trustctime = false
checkStat = minimal
[gc]
auto = 0
[user]
name = Andon
email = andon@localhost
[remote "origin"]
url = ${WORKSPACE}
fetch = +refs/heads/*:refs/remotes/origin/*
`;

/** The `.git` that commands see. It borrows its objects from read-only mounts, so no history is copied. */
export interface Clone {
  layer: string;
  mounts: Mount[];
}

export interface CloneRequest {
  view: View;
  /** Checked out, at the view's head. */
  branch: string;
  /** The host folder with the base's files, which has their index beside it. */
  checkout: string;
  /** Setup's layer, and the tracked files that it wrote to. */
  setup?: { layer: string; altered: readonly string[] };
}

export async function createClone(layer: string, { view, branch, checkout, setup }: CloneRequest): Promise<Clone> {
  const gitDir = join(layer, '.git');
  const mounts = view.objects.map((from, index): Mount => ({ kind: 'read', from, at: `${HISTORY}/${index}` }));
  const alternates = mounts.map(({ at }) => at);
  await createGitDirectory(gitDir, { like: view.base, alternates, shallow: view.shallow, config: CONFIG });
  const refs = [
    ...view.branches.map(([name, commit]) => `${commit} refs/heads/${name}\n${commit} refs/remotes/origin/${name}\n`),
    ...view.tags.map(([name, object]) => `${object} refs/tags/${name}\n`),
  ];
  const hasDefault = view.branches.some(([name]) => name === view.defaultBranch);
  const files = {
    HEAD: `ref: refs/heads/${branch}\n`,
    'packed-refs': refs.join(''),
    [`refs/heads/${branch}`]: `${view.head}\n`,
    'refs/remotes/origin/HEAD': `ref: refs/remotes/origin/${hasDefault ? view.defaultBranch : view.baseBranch}\n`,
  };
  await writeFiles(gitDir, Object.entries(files));
  // Git reads every file that is as new as its index. A copy of the present time spares it that, and later edits are
  // newer still. Only an edit by setup that kept a file's size and second needs an index that is older than all.
  await copyFile(join(checkout, '../index'), join(gitDir, 'index'));
  for (const path of setup?.altered ?? []) {
    if ((await statSeenByGit(checkout, path)) === (await statSeenByGit(setup?.layer ?? '', path)))
      await utimes(join(gitDir, 'index'), 1, 1);
  }
  return { layer, mounts };
}

async function statSeenByGit(folder: string, path: string): Promise<string | undefined> {
  const stat = await lstat(join(folder, path)).catch(() => undefined);
  return stat && `${stat.size} ${Math.floor(stat.mtimeMs / 1000)}`;
}
