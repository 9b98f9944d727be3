import { hashOf } from '../fleet/sample-run';

/** Half a minute before a day ends, so that budgets meet midnight. */
const START_MS = Date.UTC(2027, 0, 1, 23, 59, 30);

/** A tick that is asked for from a promise comes only once no promise has anything left to do. */
const settled = (): Promise<unknown> =>
  Promise.resolve().then(() => new Promise((resolve) => process.nextTick(resolve)));

/** Time and chance. Everything that happens in a simulation follows from the seed. */
export class World {
  nowMs = START_MS;
  /** While false, nothing new goes wrong. */
  faulty = true;
  /** How often each fault and each notable turn occurred. */
  readonly seen: Record<string, number> = {};
  readonly violations: string[] = [];
  readonly #timers: { atMs: number; action: () => unknown }[] = [];
  #state: number;

  constructor(seed: number) {
    this.#state = parseInt(hashOf(seed).slice(0, 8), 16) || 1;
  }

  /** Marsaglia's xorshift. */
  random(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  between = (least: number, most: number): number => least + Math.floor(this.random() * (most - least + 1));
  pick = <T>(values: readonly T[]): T => values[this.between(0, values.length - 1)] as T;
  count = (what: string): number => (this.seen[what] = (this.seen[what] ?? 0) + 1);
  /** Whether this fault occurs now. */
  injects = (what: string, odds: number): boolean => this.faulty && this.random() < odds && this.count(what) > 0;

  after(ms: number, action: () => unknown): void {
    const atMs = this.nowMs + ms;
    this.#timers.splice(this.#timers.findLastIndex((entry) => entry.atMs > atMs) + 1, 0, { atMs, action });
  }

  /** Lets time pass until `done` holds, and tells whether it did within `timeoutMs`. */
  async runUntil(done: () => boolean, timeoutMs: number): Promise<boolean> {
    for (const endMs = this.nowMs + timeoutMs; !done(); await settled()) {
      const timer = this.#timers.pop();
      if (!timer || this.nowMs > endMs) return false;
      this.nowMs = timer.atMs;
      timer.action();
    }
    return true;
  }
}

/** An engine or a host of workers. Code that waits on a killed one never goes on, and on a frozen one only later. */
export class Process {
  alive = true;
  frozenUntilMs = 0;

  constructor(readonly world: World) {}

  get awake(): boolean {
    return this.alive && this.world.nowMs >= this.frozenUntilMs;
  }

  wait(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        if (this.awake) resolve();
        else if (this.alive) this.world.after(this.frozenUntilMs - this.world.nowMs, wake);
      };
      this.world.after(ms, wake);
    });
  }

  async repeat(everyMs: number, task: () => unknown): Promise<never> {
    for (;;) await this.wait(everyMs).then(task);
  }
}
