import { availableParallelism, cpus } from 'node:os';
import { setTimeout } from 'node:timers/promises';

const LOOK_EVERY_MS = 100;
const BYTES_FOR_A_RUN = 2 ** 30;
const MOST_RUNS_FOR_A_CORE = 4;

export interface Machine {
  cores: number;
  freeBytes(): number;
  /** Summed over the cores, since any fixed moment. */
  idleMs(): number;
}

const THIS_MACHINE: Machine = {
  cores: availableParallelism(),
  freeBytes: () => process.availableMemory(),
  idleMs: () => cpus().reduce((sum, { times }) => sum + times.idle, 0),
};

/** Lets the runs of all steps in a process go side by side, as far as cores and memory allow. */
export class Slots {
  private readonly running: object[] = [];
  private readonly waiting: object[] = [];

  constructor(private readonly machine = THIS_MACHINE) {}

  /** A `step` with nothing under way never waits, so no step is held up by the others. */
  async use<T>(step: object, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    await this.admit(step, signal);
    return work().finally(() => this.running.splice(this.running.indexOf(step), 1));
  }

  private async admit(step: object, signal: AbortSignal): Promise<void> {
    const ticket = {};
    this.waiting.push(ticket);
    try {
      let hasIdleCore = false;
      while (this.running.includes(step) && !(this.waiting[0] === ticket && this.hasRoom(hasIdleCore))) {
        const [idleMs, runs, startMs] = [this.machine.idleMs(), this.running.length, performance.now()];
        await setTimeout(LOOK_EVERY_MS, undefined, { signal });
        const idleCores = (this.machine.idleMs() - idleMs) / (performance.now() - startMs);
        hasIdleCore = idleCores > 0.5 && this.running.length <= runs;
      }
      this.running.push(step);
    } finally {
      this.waiting.splice(this.waiting.indexOf(ticket), 1);
    }
  }

  /** One more than the cores, so that short runs get past two whole suites. Suites that wait leave room for more. */
  private hasRoom(hasIdleCore: boolean): boolean {
    const { cores } = this.machine;
    const runs = this.running.length;
    // Those that have just started have not taken their memory yet.
    if (this.machine.freeBytes() < (runs + 1) * BYTES_FOR_A_RUN) return false;
    return runs <= cores || (hasIdleCore && runs < MOST_RUNS_FOR_A_CORE * cores);
  }
}
