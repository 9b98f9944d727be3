import { SANDBOX_HOME, WORKSPACE } from '@andon/sandbox';
import { constants, lstatSync, lutimesSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { differs, type Found, type Scan, scan } from '../scan';
import { derivedIn, isRegistryCache, topmost } from './caches';
import type { Trace } from './record';

/** Git appends each command that it runs to this file, which shows a script that takes source from `.git`. */
export const GIT_LOG = 'git.log';
const READS_OBJECTS = /: git (archive|show|cat-file|checkout-index|worktree|upload-pack|grep)\s/;
const READS_HISTORY = /: git (describe|log|shortlog|show|rev-list|name-rev|tag|for-each-ref|rev-parse .*HEAD)\s/;

/**
 * Learns from access times which of the project's files each setup command depends on. That holds for any command,
 * where a list of known build tools would miss the first script of the project's own.
 */
export class Tracer {
  private constructor(
    private readonly folders: { workspace: string; home: string; temporary: string },
    private readonly reliable: boolean,
    /** The workspace before any command. */
    readonly tracked: Scan,
    /** The workspace after the last. */
    public workspace: Scan,
    private home: Scan,
  ) {}

  static async start(folders: Tracer['folders']): Promise<Tracer> {
    const [workspace, home] = [await scan(folders.workspace), await scan(folders.home)];
    const tracer = new Tracer(folders, await recordsReads(folders.temporary), new Map(workspace), workspace, home);
    await tracer.arm();
    return tracer;
  }

  async trace<T>(command: () => Promise<T>): Promise<{ result: T; trace: Trace }> {
    await this.arm();
    const gitLog = join(this.folders.temporary, GIT_LOG);
    await rm(gitLog, { force: true });
    const result = await command();
    const [workspace, home] = [await scan(this.folders.workspace), await scan(this.folders.home)];
    const gitCommands = await readFile(gitLog, 'utf8').catch(() => '');
    const [usedGit, readsHistory] = [READS_OBJECTS.test(gitCommands), READS_HISTORY.test(gitCommands)];

    const inputs: string[] = [];
    const altered: string[] = [];
    for (const path of this.tracked.keys()) {
      const [before, after] = [this.workspace.get(path), workspace.get(path)];
      const isWritten = after !== undefined && !after.stat.isDirectory() && differs(before, after);
      if (isWritten) altered.push(path);
      if (isWritten || (after ? after.stat.atimeNs !== 0n : before)) inputs.push(path);
    }
    const created = (now: Scan, before: Scan): string[] => [...now.keys()].filter((path) => !before.has(path));
    const inWorkspace = created(workspace, this.workspace).filter((path) => !this.tracked.has(path));
    const derived = await derivedIn([
      { at: WORKSPACE, found: workspace, created: inWorkspace },
      { at: SANDBOX_HOME, found: home, created: created(home, this.home) },
    ]);
    const written = (now: Scan, before: Scan): string[] =>
      [...now].flatMap(([path, found]) => (!found.stat.isDirectory() && differs(before.get(path), found) ? path : []));
    const onlyDownloads =
      inWorkspace.length === 0 &&
      written(workspace, this.workspace).length === 0 &&
      written(home, this.home).every(isRegistryCache);
    [this.workspace, this.home] = [workspace, home];
    const trace = { altered, outputs: topmost(inWorkspace), derived, onlyDownloads, readsHistory };
    return { result, trace: { ...trace, inputs: this.reliable && !usedGit ? inputs : 'all' } };
  }

  /** An access time of zero is one that even `relatime` updates at the next read. */
  private async arm(): Promise<void> {
    let count = 0;
    for (const path of this.tracked.keys()) {
      const found = this.workspace.get(path);
      if (found) this.workspace.set(path, armed(found));
      if (++count % 2000 === 0) await setImmediate();
    }
  }
}

function armed({ location, stat: { mtimeMs } }: Found): Found {
  lutimesSync(location, 0, Number(mtimeMs / 1000n));
  return { location, stat: lstatSync(location, { bigint: true }) };
}

/** False with `noatime`, and where a copy shares blocks and so reads nothing, as on Btrfs. */
async function recordsReads(parent: string): Promise<boolean> {
  const folder = join(parent, 'probe');
  const file = join(folder, 'file');
  await mkdir(folder);
  await writeFile(file, Buffer.alloc(8192, 1));
  for (const path of [file, folder]) await utimes(path, 0, 1);
  await copyFile(file, `${file}.copy`, constants.COPYFILE_FICLONE);
  await readdir(folder);
  const times = await Promise.all([file, folder].map(async (path) => (await stat(path)).atimeMs));
  await rm(folder, { recursive: true });
  return !times.includes(0);
}
