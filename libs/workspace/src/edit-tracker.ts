import { isFile, prefixesOf, type Tree } from '@andon/git';
import { isLockfile } from '@andon/ecosystems';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorkingCopyRequest } from './working-copy';
import { generatedIn } from './generated';
import { differs, type Found, type Scan, scan } from './scan';

export interface EditTracker {
  before: Scan;
  /** Files and links that are new or written to. Of generated ones that are not kept, `output` has the topmost. */
  written(tree: Tree, kept: ReadonlySet<string>): Promise<{ paths: string[]; output: string[] }>;
}

/** Finds the files that a step writes, from the file system and never from the `.git` that its commands could alter. */
export async function trackEdits(
  folder: string,
  { context, head, prepared }: WorkingCopyRequest,
): Promise<EditTracker> {
  const { traces = [], layers } = prepared ?? {};
  const setupOutputs = new Set(traces.flatMap(({ outputs }) => outputs));
  const generatedTest = async (): Promise<(path: string) => boolean> =>
    generatedIn(await context.base.tree(), await head.tree(), setupOutputs);
  // An overlay's own folder is nearly empty. In a copy, dependencies would be most of the work.
  const before = await scan(folder, context.overlay ? undefined : await generatedTest());

  /** A copy holds setup's output too. And running the installer again rewrites a lockfile with what setup wrote. */
  async function isAsSetupLeftIt(path: string, { location, stat }: Found, by: 'time' | 'content'): Promise<boolean> {
    const file = layers && join(layers.workspace, path);
    const left = file ? await lstat(file, { bigint: true }).catch(() => undefined) : undefined;
    if (!file || left?.mode !== stat.mode || left.size !== stat.size) return false;
    if (by === 'time') return left.mtimeNs === stat.mtimeNs;
    return stat.isFile() && (await readFile(file)).equals(await readFile(location));
  }

  const written: EditTracker['written'] = async (tree, kept) => {
    const isGenerated = await generatedTest();
    const towardsKept = new Set([...kept].flatMap(prefixesOf));
    const output: string[] = [];
    const after = await scan(folder, (path) => {
      const isLeftOut = !towardsKept.has(path) && isGenerated(path);
      if (isLeftOut && !setupOutputs.has(path)) output.push(path);
      return isLeftOut;
    });
    const alteredBySetup = new Set(traces.flatMap(({ altered }) => altered));
    const paths: string[] = [];
    for (const [path, found] of after) {
      if (!found.stat.isFile() && !found.stat.isSymbolicLink()) continue;
      if (!differs(before.get(path), found)) continue;
      if (isGenerated(path) && (await isAsSetupLeftIt(path, found, 'time'))) continue;
      const mayBeSetups = (!kept.has(path) || isLockfile(path)) && alteredBySetup.has(path) && isFile(tree, path);
      if (mayBeSetups && (await isAsSetupLeftIt(path, found, 'content'))) continue;
      if (!found.location.subarray(-Buffer.byteLength(path)).equals(Buffer.from(path))) {
        throw new Error(`The name of ${path} is not valid UTF-8, so Andon cannot commit it.`);
      }
      paths.push(path);
    }
    return { paths, output };
  };
  return { before, written };
}
