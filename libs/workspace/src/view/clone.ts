import { createGitDirectory } from '@andon/git';
import { type Mount, WORKSPACE } from '@andon/sandbox';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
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
}

export async function createClone(layer: string, { view, branch, checkout }: CloneRequest): Promise<Clone> {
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
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(gitDir, path)), { recursive: true });
    await writeFile(join(gitDir, path), text);
  }
  // By the index's own time git knows which files are too new to be judged by theirs.
  await cp(join(checkout, '../index'), join(gitDir, 'index'), { preserveTimestamps: true });
  return { layer, mounts };
}
