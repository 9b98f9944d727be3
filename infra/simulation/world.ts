import { hashOf } from '../fleet/sample-run';

/** Half a minute before a day ends, so that budgets meet midnight. */
const START_MS = Date.UTC(2027, 0, 1, 23, 59, 30);

/** A tick that is asked for from a promise comes only once no promise has anything left to do. */
const settled = () => Promise.resolve().then(() => new Promise(process.nextTick));

/** Time and chance. Everything that happens in a simulation follows from the seed. */
export class World {
  nowMs = START_MS;
  /** While false, nothing new goes wrong. */
  stormy = true;
  /** How often each fault and each notable turn occurred. */
  seen = {};
  violations = [];
  #agenda = [];
  #state;

  constructor(seed) {
    this.#state = parseInt(hashOf(seed).slice(0, 8), 16) || 1;
  }

  /** Marsaglia's xorshift. */
  random() {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  between = (least, most) => least + Math.floor(this.random() * (most - least + 1));
  pick = (values) => values[this.between(0, values.length - 1)];
  note = (what) => (this.seen[what] = (this.seen[what] ?? 0) + 1);
  /** Whether this fault strikes now. */
  strikes = (what, odds) => this.stormy && this.random() < odds && this.note(what) > 0;
  wait = (ms) => new Promise((resolve) => this.after(ms, resolve));

  after(ms, action) {
    const atMs = this.nowMs + ms;
    this.#agenda.splice(this.#agenda.findLastIndex((entry) => entry.atMs > atMs) + 1, 0, { atMs, action });
  }

  /** Lets time pass until `done` holds, and tells whether it did within `mostMs`. */
  async runUntil(done, mostMs) {
    for (const endMs = this.nowMs + mostMs; !done(); await settled()) {
      if (this.nowMs > endMs) return false;
      const { atMs, action } = this.#agenda.pop();
      this.nowMs = atMs;
      action();
    }
    return true;
  }
}

/** An engine or a host of workers. Code that waits on a killed one never goes on, and on a frozen one only later. */
export class Process {
  alive = true;
  frozenUntilMs = 0;

  constructor(world) {
    this.world = world;
  }

  get awake() {
    return this.alive && this.world.nowMs >= this.frozenUntilMs;
  }

  wait(ms) {
    return new Promise((resolve) => {
      const wake = () => {
        if (this.awake) resolve();
        else if (this.alive) this.world.after(this.frozenUntilMs - this.world.nowMs, wake);
      };
      this.world.after(ms, wake);
    });
  }
}
