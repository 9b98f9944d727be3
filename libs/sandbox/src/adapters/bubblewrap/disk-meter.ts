import { execa } from 'execa';
import { statfsSync } from 'node:fs';
import { SandboxUnavailableError } from '../../command';

const SHORTEST_PAUSE_MS = 1000;
/** Counting takes at most this share of a command's time, unless the disk is filling. */
const COUNTING_SHARE = 0.05;
// With this right in a namespace of its own, du also reads folders that a command made unreadable.
const READ_ALL = ['--unshare-user', '--uid', '0', '--cap-add', 'CAP_DAC_READ_SEARCH', '--ro-bind', '/', '/'];

/**
 * How much the folders of one step hold. Counting files is slow, so it is done now and then, and at once when the
 * file system's free space has moved by enough to matter.
 */
export class DiskMeter {
  usedBytes = 0;
  private freeBytes = 0;
  private movedBytes = 0;
  private lookedAtMs = 0;
  private dueInMs = SHORTEST_PAUSE_MS;

  constructor(
    private readonly bwrap: string,
    private readonly folders: readonly string[],
  ) {}

  /** Nothing writes to the folders between two commands. */
  resume(): void {
    this.freeBytes = this.free();
    this.lookedAtMs = performance.now();
  }

  /** Counts if that is due, and tells whether it did. */
  async update(allowedBytes: number): Promise<boolean> {
    const { freeBytes, lookedAtMs } = this;
    this.resume();
    // Space that others free could hide what this step wrote, so a rise counts too.
    this.movedBytes += Math.abs(freeBytes - this.freeBytes);
    this.dueInMs -= this.lookedAtMs - lookedAtMs;
    if (this.dueInMs > 0 && this.movedBytes <= (allowedBytes - this.usedBytes) / 2) return false;
    await this.count();
    return true;
  }

  async count(): Promise<void> {
    if (this.folders.length === 0) return;
    const argv = [...READ_ALL, 'du', '-skc', '--', ...this.folders];
    // A file that vanishes meanwhile makes du fail, and its total is right all the same.
    const { stdout, stderr, durationMs } = await execa(this.bwrap, argv, { reject: false, env: { LC_ALL: 'C' } });
    const total = /(\d+)\s+total$/.exec(stdout)?.[1];
    if (!total) throw new SandboxUnavailableError(`A command's use of the disk could not be measured: ${stderr}`);
    this.usedBytes = Number(total) * 1024;
    this.movedBytes = 0;
    this.dueInMs = Math.max(SHORTEST_PAUSE_MS, durationMs / COUNTING_SHARE);
  }

  private free(): number {
    const [folder] = this.folders;
    const usage = folder === undefined ? undefined : statfsSync(folder);
    return usage ? usage.bfree * usage.bsize : 0;
  }
}
