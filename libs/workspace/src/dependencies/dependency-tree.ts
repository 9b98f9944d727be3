import { declaresOrLocks, isSampleData, manifestKindOf } from '@andon/ecosystems';
import { digest } from '@andon/cache';
import { changedPaths, FOLDER_MODE, isFile, LINK_MODE, prefixesOf, type Revision, textOf, type Tree } from '@andon/git';

/**
 * The base with a change's dependencies and none of its code. This is all of a change that a command with network
 * ever sees, apart from source that a lock command reads and does not run.
 */
export interface DependencyTree {
  /** What differs from the base. A file without text is deleted. */
  files: Map<string, string | undefined>;
  tree: Tree;
  /** The same for two changes that ask for the same packages, however their manifests are laid out. */
  key: string;
  /** Manifests that stay as the base has them, because the change's cannot be read. */
  problems: string[];
}

export async function dependencyTreeOf(base: Revision, head: Revision): Promise<DependencyTree> {
  const [before, after] = [await base.tree(), await head.tree()];
  const touched = changedPaths(before, after)
    .filter((path) => isRegularFile(path, before, after))
    .sort();
  const files = new Map<string, string | undefined>();
  const problems: string[] = [];
  const tree = new Map(before);
  const put = (path: string, text: string | undefined, isWhole: boolean): void => {
    files.set(path, text);
    if (text === undefined) return void tree.delete(path);
    for (const folder of prefixesOf(path).slice(0, -1)) tree.set(folder, { mode: FOLDER_MODE, object: '' });
    tree.set(path, (isWhole && after.get(path)) || { mode: '100644', object: digest(text) });
  };

  for (const path of touched.filter((path) => !isSampleData(path) && declaresOrLocks(path))) {
    const [old, text] = [await textOf(base, path), await textOf(head, path)];
    try {
      const declarations = manifestKindOf(path)?.declarations;
      const merged = declarations && text !== undefined ? await declarations.merge(old, text) : text;
      if (merged !== old) put(path, merged, merged === text);
    } catch (error) {
      problems.push(`${path} cannot be read: ${(error as Error).message}`);
    }
  }

  const added = touched.filter((path) => !before.has(path) && !files.has(path));
  for (const [manifest, text = ''] of [...files]) {
    const folder = manifest.slice(0, manifest.lastIndexOf('/') + 1);
    const declarations = manifestKindOf(manifest)?.declarations;
    const isNeeded = (path: string): boolean | undefined =>
      path.startsWith(folder) &&
      declarations?.needs?.(path.slice(folder.length), { text, isNew: !before.has(manifest) });
    for (const path of added.filter(isNeeded)) put(path, '', false);
  }
  const normalized = [...files].map(([path, text]) => [
    path,
    text && (manifestKindOf(path)?.declarations.normalize?.(text) ?? text),
  ]);
  return { files, tree, problems, key: digest(normalized) };
}

/** A regular file wherever it exists, below nothing but folders, so that writing it follows no link. */
export function isRegularFile(path: string, ...trees: Tree[]): boolean {
  return trees.every(
    (tree) =>
      ![FOLDER_MODE, LINK_MODE].includes(tree.get(path)?.mode ?? '') &&
      !prefixesOf(path)
        .slice(0, -1)
        .some((folder) => isFile(tree, folder)),
  );
}
