import { type Git, joinNul, splitNul } from './git';

export interface TreeEntry {
  mode: string;
  object: string;
}

/** Every file and folder of a commit, by path. */
export type Tree = ReadonlyMap<string, TreeEntry>;

export const FOLDER_MODE = '040000';
export const LINK_MODE = '120000';

export function listTree(git: Git, commit: string): Promise<string> {
  return git.text(['ls-tree', '-r', '-t', '-z', '--full-tree', commit]);
}

export function parseTree(listing: string): Tree {
  const tree = new Map<string, TreeEntry>();
  for (const line of splitNul(listing)) {
    const tab = line.indexOf('\t');
    tree.set(line.slice(tab + 1), { mode: line.slice(0, 6), object: line.slice(line.indexOf(' ', 7) + 1, tab) });
  }
  return tree;
}

/** Writes into git's index, and removes the paths without an entry. `like` is any object name of the repository. */
export async function setEntries(
  git: Git,
  like: string,
  entries: ReadonlyMap<string, TreeEntry | undefined>,
): Promise<void> {
  if (entries.size === 0) return;
  const absent = { mode: '0', object: '0'.repeat(like.length) };
  const lines = [...entries].map(([path, { mode, object } = absent]) => `${mode} ${object}\t${path}`);
  await git.text(['update-index', '-z', '--index-info'], { input: joinNul(lines) });
}

export const filesOf = (tree: Tree): string[] => [...tree.keys()].filter((path) => isFile(tree, path));

export function isFile(tree: Tree, path: string): boolean {
  return tree.has(path) && tree.get(path)?.mode !== FOLDER_MODE;
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function prefixesOf(path: string): string[] {
  const parts = path.split('/');
  return parts.map((_, index) => parts.slice(0, index + 1).join('/'));
}

export interface TreeChanges {
  /** Files with other content or another mode. */
  altered: string[];
  /** Files and folders that only one of the trees has. */
  addedOrRemoved: string[];
}

export const changedPaths = (before: Tree, after: Tree): string[] => {
  const { altered, addedOrRemoved } = compareTrees(before, after);
  return [...altered, ...addedOrRemoved];
};

export function compareTrees(before: Tree, after: Tree): TreeChanges {
  const changes: TreeChanges = { altered: [], addedOrRemoved: [...before.keys()].filter((path) => !after.has(path)) };
  for (const [path, { mode, object }] of after) {
    const old = before.get(path);
    if (!old || (old.mode === FOLDER_MODE) !== (mode === FOLDER_MODE)) changes.addedOrRemoved.push(path);
    else if (mode !== FOLDER_MODE && (old.mode !== mode || old.object !== object)) changes.altered.push(path);
  }
  return changes;
}
