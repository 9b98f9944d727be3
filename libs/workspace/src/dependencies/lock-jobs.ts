import { filesOf, prefixesOf, type Revision, textOf, type Tree } from '@andon/git';
import { commandLine, type CommandEntry } from '@andon/settings';
import { posix } from 'node:path';
import { kindOf } from './declarations';
import { isPlain, SAMPLES } from './dependency-tree';
import { entryPattern, type Locker, LOCKERS, PACKAGE_NAME } from './lockers';

/** One lock command, in the folder of its lockfile. */
export interface LockJob {
  locker: Locker;
  folder: string;
  upgrade: string[];
}

export const lockfileOf = ({ folder, locker }: Pick<LockJob, 'folder' | 'locker'>): string =>
  posix.join(folder, locker.lockfile);

/** A manifest belongs to the nearest lockfile above it, which in a workspace is the root's. */
export function jobsFor(manifests: readonly string[], tree: Tree, setup: readonly CommandEntry[]): LockJob[] {
  const jobs = new Map<string, LockJob>();
  for (const manifest of manifests.filter((path) => !/(\.txt|go\.work)$/.test(path))) {
    const ecosystem = kindOf(manifest)?.ecosystem;
    const folders = ['.', ...prefixesOf(manifest).slice(0, -1)].toReversed();
    for (const folder of ecosystem === 'go' ? folders.slice(0, 1) : folders) {
      const locker = lockersIn(folder, tree, setup).find((candidate) => candidate.ecosystem === ecosystem);
      if (!locker) continue;
      jobs.set(lockfileOf({ folder, locker }), { locker, folder, upgrade: [] });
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
  const lockfiles = filesOf(tree).filter((path) => LOCKERS.some(({ lockfile }) => lockfile === posix.basename(path)));
  const jobs: LockJob[] = [];
  for (const folder of new Set(lockfiles.filter((path) => !SAMPLES.test(path)).map((path) => posix.dirname(path)))) {
    for (const locker of lockersIn(folder, tree, setup)) {
      const text = (await textOf(head, lockfileOf({ folder, locker }))) ?? '';
      const upgrade = names.filter((name) => PACKAGE_NAME.test(name) && entryPattern(locker, name).test(text));
      if (upgrade.length > 0) jobs.push({ locker, folder, upgrade });
    }
  }
  return jobs;
}

/** At most one for each ecosystem. Go builds nothing without a go.sum, so there it need not exist yet. */
function lockersIn(folder: string, tree: Tree, setup: readonly CommandEntry[]): Locker[] {
  const words = new Set(setup.flatMap((entry) => commandLine(entry).split(/\W+/)));
  const present = LOCKERS.filter((locker) => {
    const lockfile = lockfileOf({ folder, locker });
    return isPlain(lockfile, tree) && tree.has(locker.tool === 'go' ? posix.join(folder, 'go.mod') : lockfile);
  });
  const ranked = [...present.filter(({ tool }) => words.has(tool)), ...present];
  return ranked.filter((locker, index) => index === ranked.findIndex((other) => other.ecosystem === locker.ecosystem));
}
