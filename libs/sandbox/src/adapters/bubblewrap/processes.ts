import { readdirSync, readFileSync, readlinkSync, statfsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

/** Processes end while they are being read. */
function orElse<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

function sumOf(text: string, fields: RegExp): number {
  return [...text.matchAll(fields)].reduce((sum, [, value]) => sum + Number(value), 0);
}

/** The processes of one sandbox at one moment, read from outside through its own /proc. */
export class Processes {
  private constructor(
    private readonly root: string,
    private readonly folders: readonly string[],
  ) {}

  /** Undefined until bubblewrap has built the sandbox: before that, the same path shows the host's processes. */
  static of(initPid: number): Processes | 'hidden' | undefined {
    const root = `/proc/${initPid}/root`;
    try {
      if (readlinkSync(`${root}/proc/1/ns/pid`) !== readlinkSync(`/proc/${initPid}/ns/pid`)) return undefined;
      const ids = readdirSync(`${root}/proc`).filter((name) => /^\d+$/.test(name));
      const folders = ids.map((id) => `${root}/proc/${id}`);
      return new Processes(root, folders);
    } catch (error) {
      return /^(EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? '') ? 'hidden' : undefined;
    }
  }

  async excess(maxTasks: number, maxBytes: number): Promise<'processes' | 'memory' | undefined> {
    if (this.folders.length > maxTasks) return 'processes';
    const statuses = this.folders.map((folder) => orElse(() => readFileSync(`${folder}/status`, 'latin1'), ''));
    if (sumOf(statuses.join(''), /^Threads:\s+(\d+)/gm) > maxTasks) return 'processes';
    const resident = statuses.map((status) => 1024 * sumOf(status, /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm));
    if (resident.reduce((sum, bytes) => sum + bytes, 0) <= maxBytes) return undefined;

    // That sum counts a page once for each process that shares it. The exact one is slow to read.
    let bytes = 0;
    for (const [index, folder] of this.folders.entries()) {
      const shares = await readFile(`${folder}/smaps_rollup`, 'latin1').catch((error: NodeJS.ErrnoException) =>
        error.code === 'EACCES' ? '' : 'Pss_Anon: 0',
      );
      const isExact = shares.includes('Pss_Anon');
      bytes += isExact ? 1024 * sumOf(shares, /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm) : (resident[index] ?? 0);
    }
    return bytes > maxBytes ? 'memory' : undefined;
  }

  bytesIn(memoryFolders: readonly string[]): number {
    const usage = memoryFolders.flatMap((at) => orElse(() => [statfsSync(this.root + at)], []));
    return usage.reduce((sum, { blocks, bfree, bsize }) => sum + (blocks - bfree) * bsize, 0);
  }

  /** Files that are open and deleted take up room that no folder shows. */
  deletedBytes(): number {
    const open = this.folders.flatMap((at) => orElse(() => readdirSync(`${at}/fd`), []).map((fd) => `${at}/fd/${fd}`));
    const deleted = open.flatMap((path) => orElse(() => [statSync(path)], [])).filter(({ nlink }) => nlink === 0);
    const sizes = new Map(deleted.map(({ dev, ino, blocks }) => [`${dev} ${ino}`, blocks * 512]));
    return [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
  }
}
