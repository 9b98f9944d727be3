import type { CommandLimits } from '@andon/settings';
import { randomUUID } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import pRetry from 'p-retry';
import { type Limit, MB } from '../../limits/limit';

/** A writable cgroup need not be Andon's to use. Starting it in a subgroup of this name says that the parent is. */
export const SUBGROUP = 'andon-services';

/** The cgroup v2 that was delegated to this process, if it can bound memory and processes. */
export function delegatedCgroup(membership = '/proc/self/cgroup', root = '/sys/fs/cgroup'): string | undefined {
  try {
    const parent = new RegExp(`^0::(.*)/${SUBGROUP}$`, 'm').exec(readFileSync(membership, 'utf8'))?.[1];
    if (parent === undefined) return undefined;
    const folder = join(root, parent);
    const controllers = readFileSync(join(folder, 'cgroup.controllers'), 'utf8').split(/\s/);
    accessSync(join(folder, 'cgroup.subtree_control'), constants.W_OK);
    return controllers.includes('memory') && controllers.includes('pids') ? folder : undefined;
  } catch {
    // Without the files or the rights, the watchdog does the job, and `andon doctor` says so.
    return undefined;
  }
}

/** The cgroup of one command. */
export class Cgroup {
  readonly folder: string;

  constructor(parent: string, { memoryMb, processes }: CommandLimits) {
    writeFileSync(join(parent, 'cgroup.subtree_control'), '+memory +pids');
    this.folder = join(parent, `command-${randomUUID()}`);
    mkdirSync(this.folder);
    this.set('memory.max', memoryMb * MB);
    this.set('memory.oom.group', 1);
    this.set('pids.max', processes);
    if (existsSync(join(this.folder, 'memory.swap.max'))) this.set('memory.swap.max', 0);
  }

  add(pid: number): void {
    this.set('cgroup.procs', pid);
  }

  exceeded(): Limit | undefined {
    const events = (name: string): string => readFileSync(join(this.folder, `${name}.events`), 'utf8');
    if (/^oom_kill [1-9]/m.test(events('memory'))) return 'memory';
    return /^max [1-9]/m.test(events('pids')) ? 'processes' : undefined;
  }

  /** The kernel holds on to it for a moment after its last process. */
  remove(): Promise<void> {
    return pRetry(() => rmdir(this.folder), { retries: 8, minTimeout: 5 });
  }

  private set(file: string, value: number): void {
    writeFileSync(join(this.folder, file), `${value}`);
  }
}
