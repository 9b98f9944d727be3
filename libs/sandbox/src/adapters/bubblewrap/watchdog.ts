import type { CommandLimits } from '@andon/settings';
import { setTimeout as sleep } from 'node:timers/promises';
import { SandboxUnavailableError } from '../../command';
import { Cgroup } from './cgroup';
import type { DiskMeter } from './disk-meter';
import { type Limit, MB } from '../../limits/limit';
import { Processes } from './processes';

const PAUSE_MS = 100;
/** The processes are hidden for a moment while bubblewrap starts. */
const MAX_BLIND_POLLS = 100;
const KILLED_FOR_FILE_SIZE = 128 + 25;

export interface Bounds {
  limits: CommandLimits;
  disk: DiskMeter;
  /** Where the sandbox has a tmpfs that a command may write to. */
  memoryFolders: readonly string[];
  /** The delegated cgroup, where there is one. */
  cgroup: string | undefined;
}

/** Holds one command to its limits. */
export class Watchdog {
  private readonly cgroup: Cgroup | undefined;
  private readonly ended = new AbortController();
  private readonly allowedBytes: number;
  private watching: Promise<Limit | undefined> | undefined;

  constructor(private readonly bounds: Bounds) {
    const { limits, disk, cgroup } = bounds;
    disk.resume();
    // A step that is over the limit must still be able to read and to delete.
    this.allowedBytes = Math.max(limits.diskMb * MB, disk.usedBytes + MB);
    this.cgroup = cgroup === undefined ? undefined : new Cgroup(cgroup, limits);
  }

  /**
   * Shell commands that set the kernel's own bounds. They lie above the limits, so that the watchdog, which can name
   * a limit, usually comes first. The one on data is soft, because sanitizers reserve terabytes that they never touch.
   */
  get rlimits(): string {
    const { limits, disk } = this.bounds;
    const fileMb = disk.usedBytes > limits.diskMb * MB ? 1 : limits.diskMb + 1;
    const [dataMb, tasks] = [Math.max(1024, 2 * limits.memoryMb), 2 * limits.processes];
    const others = this.cgroup ? '' : `ulimit -S -d ${dataMb * 1024}; ulimit -u ${tasks} || ulimit -p ${tasks};`;
    // Setting one fails only where the host's own is lower.
    return `{ ulimit -c 0; ulimit -f ${fileMb * 2048}; ${others} } 2>/dev/null;`;
  }

  /** Call this before bubblewrap has its options, so that it has started nothing outside the cgroup. */
  watch(bwrapPid: number, { initPid, stop }: { initPid: () => number | undefined; stop: () => void }): void {
    this.cgroup?.add(bwrapPid);
    // A command that can no longer be watched is stopped as well.
    this.watching = this.poll(initPid).finally(() => this.ended.signal.aborted || stop());
    this.watching.catch(() => undefined);
  }

  /** The limit that the command passed, if any. */
  async finish(exitCode: number | null): Promise<Limit | undefined> {
    const { disk } = this.bounds;
    this.ended.abort();
    try {
      const limit = (await this.watching) ?? this.cgroup?.exceeded();
      if (limit === 'disk' || exitCode === KILLED_FOR_FILE_SIZE) {
        await disk.count();
        return 'disk';
      }
      await disk.update(this.allowedBytes);
      return limit ?? (disk.usedBytes > this.allowedBytes ? 'disk' : undefined);
    } finally {
      await this.cgroup?.remove();
    }
  }

  private async poll(initPid: () => number | undefined): Promise<Limit | undefined> {
    const { limits, disk, memoryFolders } = this.bounds;
    let blindPolls = 0;
    while (await sleep(PAUSE_MS, true, { signal: this.ended.signal }).catch(() => false)) {
      const pid = initPid();
      const processes = pid === undefined ? undefined : Processes.of(pid);
      if (processes === 'hidden' && ++blindPolls > MAX_BLIND_POLLS) {
        throw new SandboxUnavailableError(
          "This system hides the sandbox's processes in /proc from Andon, which therefore cannot hold them to " +
            '`sandbox.limits`. Let Andon read them, in its AppArmor or SELinux policy.',
        );
      }
      if (!processes || processes === 'hidden') continue;
      const limit = this.cgroup
        ? this.cgroup.exceeded()
        : await processes.excess(limits.processes, limits.memoryMb * MB);
      if (limit) return limit;
      const unlisted = (await disk.update(this.allowedBytes)) ? processes.deletedBytes() : 0;
      if (disk.usedBytes + unlisted + processes.bytesIn(memoryFolders) > this.allowedBytes) return 'disk';
    }
    return undefined;
  }
}
