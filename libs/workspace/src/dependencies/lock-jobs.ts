import { entryPattern, isLockable, isSampleData, LOCK_TOOLS, type LockTool, manifestKindOf } from '@andon/ecosystems';
import { filesOf, prefixesOf, type Revision, textOf, type Tree } from '@andon/git';
import { commandLine, type CommandEntry } from '@andon/settings';
import { posix } from 'node:path';
import { isRegularFile } from './dependency-tree';

/** Names reach a shell and a tool's options, so nothing else passes. */
const PACKAGE_NAME = /^[@\w][\w@./~-]{0,213}$/;

/** One lock command, in the folder of its lockfile. */
export interface LockJob {
  tool: LockTool;
  folder: string;
  upgrade: string[];
}

export const lockfileOf = ({ folder, tool }: Pick<LockJob, 'folder' | 'tool'>): string =>
  posix.join(folder, tool.lockfile);

/** A manifest belongs to the nearest lockfile above it, which in a workspace is the root's. */
export function jobsFor(manifests: readonly string[], tree: Tree, setup: readonly CommandEntry[]): LockJob[] {
  const jobs = new Map<string, LockJob>();
  for (const manifest of manifests) {
    const kind = manifestKindOf(manifest);
    if (!kind || kind.declarations.isUnlocked) continue;
    for (const folder of ['.', ...prefixesOf(manifest).slice(0, -1)].toReversed()) {
      const tool = toolsIn(folder, tree, setup).find(
        ({ ecosystem, perManifest }) =>
          ecosystem === kind.ecosystem && (!perManifest || folder === posix.dirname(manifest)),
      );
      if (!tool) continue;
      jobs.set(lockfileOf({ folder, tool }), { tool, folder, upgrade: [] });
      break;
    }
  }
  return [...jobs.values()];
}

/** A job for each lockfile that holds one of the packages. */
export async function upgradeJobs(
  names: readonly string[],
  head: Revision,
  setup: readonly CommandEntry[],
): Promise<LockJob[]> {
  if (names.length === 0) return [];
  const tree = await head.tree();
  const lockfiles = filesOf(tree).filter(isLockable);
  const jobs: LockJob[] = [];
  for (const folder of new Set(lockfiles.filter((path) => !isSampleData(path)).map((path) => posix.dirname(path)))) {
    for (const tool of toolsIn(folder, tree, setup)) {
      const text = (await textOf(head, lockfileOf({ folder, tool }))) ?? '';
      const upgrade = names.filter((name) => PACKAGE_NAME.test(name) && entryPattern(tool, name).test(text));
      if (upgrade.length > 0) jobs.push({ tool, folder, upgrade });
    }
  }
  return jobs;
}

/** At most one for each ecosystem. */
function toolsIn(folder: string, tree: Tree, setup: readonly CommandEntry[]): LockTool[] {
  const words = new Set(setup.flatMap((entry) => commandLine(entry).split(/\W+/)));
  const present = LOCK_TOOLS.filter((tool) => {
    const lockfile = lockfileOf({ folder, tool });
    return isRegularFile(lockfile, tree) && tree.has(tool.perManifest ? posix.join(folder, tool.manifest) : lockfile);
  });
  const ranked = [...present.filter(({ program }) => words.has(program)), ...present];
  return ranked.filter((tool, index) => index === ranked.findIndex((other) => other.ecosystem === tool.ecosystem));
}
