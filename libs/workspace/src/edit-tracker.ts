import { isFile, prefixesOf, type Tree } from '@andon/git';
import { isLockfile } from '@andon/ecosystems';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorkingCopy, WorkingCopyRequest } from './working-copy';
import { generatedIn } from './generated';
import { differs, type Found, type Scan, scan } from './scan';

/** Finds the files that a step wrote, from the file system and never from the `.git` that its commands could alter. */
export class EditTracker {
  private constructor(
    private readonly copy: WorkingCopy,
    private readonly request: WorkingCopyRequest,
    readonly before: Scan,
  ) {}

  static async watch(copy: WorkingCopy, request: WorkingCopyRequest): Promise<EditTracker> {
    const { overlay } = request.context;
    // An overlay's own folder is nearly empty. In a copy, dependencies would be most of the work.
    const skip = overlay ? undefined : await generatedFor(request);
    return new EditTracker(copy, request, await scan(copy.workspace.written, skip));
  }

  /** Files and links that are new or written to. Of generated ones that are not kept, `output` has the topmost. */
  async written(tree: Tree, kept: ReadonlySet<string>): Promise<{ paths: string[]; output: string[] }> {
    const isGenerated = await generatedFor(this.request);
    const towardsKept = new Set([...kept].flatMap(prefixesOf));
    const ofSetup = new Set(this.request.prepared?.traces.flatMap(({ outputs }) => outputs));
    const output: string[] = [];
    const after = await scan(this.copy.workspace.written, (path) => {
      const isLeftOut = !towardsKept.has(path) && isGenerated(path);
      if (isLeftOut && !ofSetup.has(path)) output.push(path);
      return isLeftOut;
    });
    const alteredBySetup = new Set(this.request.prepared?.traces.flatMap(({ altered }) => altered));
    const paths: string[] = [];
    for (const [path, found] of after) {
      if (!found.stat.isFile() && !found.stat.isSymbolicLink()) continue;
      if (!differs(this.before.get(path), found)) continue;
      if (isGenerated(path) && (await this.isSetupsOwn(path, found))) continue;
      if (
        (!kept.has(path) || isLockfile(path)) &&
        alteredBySetup.has(path) &&
        isFile(tree, path) &&
        (await this.isAsSetupLeftIt(path, found))
      )
        continue;
      if (!found.location.subarray(-Buffer.byteLength(path)).equals(Buffer.from(path))) {
        throw new Error(`The name of ${path} is not valid UTF-8, so Andon cannot commit it.`);
      }
      paths.push(path);
    }
    return { paths, output };
  }

  /** A copy holds setup's output too, which the first scan passed over. */
  private async isSetupsOwn(path: string, { stat }: Found): Promise<boolean> {
    const layer = this.request.prepared?.layers.workspace;
    const left = layer ? await lstat(join(layer, path), { bigint: true }).catch(() => undefined) : undefined;
    return left?.mtimeNs === stat.mtimeNs && left.size === stat.size && left.mode === stat.mode;
  }

  /** Running the installer again rewrites a lockfile with what setup wrote, which is no edit. */
  private async isAsSetupLeftIt(path: string, { location, stat }: Found): Promise<boolean> {
    const file = join(this.request.prepared?.layers.workspace ?? '', path);
    const left = await lstat(file, { bigint: true }).catch(() => undefined);
    if (!stat.isFile() || left?.mode !== stat.mode || left.size !== stat.size) return false;
    return (await readFile(file)).equals(await readFile(location));
  }
}

async function generatedFor({ context, head, prepared }: WorkingCopyRequest): Promise<(path: string) => boolean> {
  const setupOutputs = new Set(prepared?.traces.flatMap(({ outputs }) => outputs));
  return generatedIn(await context.base.tree(), await head.tree(), setupOutputs);
}
