import { ANSWER_MS } from '@andon/protocol';
import { RunLog } from '../../services/engine/src/run-log';
import { SWEEP_MS, Sweeper } from '../../services/engine/src/sweeper';
import { STEP_SERVICES } from '../fleet/sample-run';
import { MemoryDatabase, storeOf } from './memory-store';
import { Process } from './world';

/** The real `RunLog` and `Sweeper` of each engine, and a bus that loses, repeats and delays what it carries. */
export class Fleet {
  engines = [];
  hosts = [];
  /** Unacknowledged, each with the time from which it may be delivered. */
  pointers = [];
  busDownUntilMs = 0;

  constructor(world, faultOdds) {
    Object.assign(this, { world, faultOdds, database: new MemoryDatabase(world) });
  }

  get busIsUp() {
    return this.world.nowMs >= this.busDownUntilMs;
  }

  /** Whether a heartbeat gets through now. */
  get hears() {
    const reachable = this.busIsUp && this.world.nowMs >= this.database.downUntilMs;
    return reachable && this.engines.some(({ awake }) => awake) && !this.world.strikes('beat lost', this.faultOdds);
  }

  startEngine() {
    const { world } = this;
    const engine = new Process(world);
    const store = storeOf(this.database, engine, this.faultOdds / 4);
    const nowMs = () => world.nowMs;
    const unexpected = (runId, error) => world.violations.push(`P6: ${runId} cannot be folded: ${error}`);
    const send = (pointers) => pointers.forEach((pointer) => this.carry(() => this.enqueue(pointer)));
    engine.runs = new RunLog(store, {
      nowMs,
      after: (ms, action) => void engine.wait(ms).then(action),
      nextTurn: () => engine.wait(0),
      announce: send,
      committed: () => undefined,
      unreadable: unexpected,
    });
    const sweeper = new Sweeper(engine.runs, {
      nowMs,
      beat: async () => this.hears || Promise.reject(new Error('The beat went unheard.')),
      deadlines: store.deadlines,
      queued: async () =>
        new Map(STEP_SERVICES.map((name) => [name, this.pointers.filter(({ service }) => service === name).length])),
      resend: async (pointers) => world.note('pointers reissued') && send(pointers),
      onError: () => undefined,
    });
    void (async () => {
      for (;;) await engine.wait(SWEEP_MS).then(() => sweeper.sweep().catch(() => undefined));
    })();
    this.engines.push(engine);
  }

  enqueue({ service }) {
    this.pointers.push({ service, dueMs: 0 });
    this.offer();
  }

  offer() {
    const first = this.world.between(0, 2);
    for (const index of this.hosts.keys()) this.hosts[(first + index) % this.hosts.length].pull();
  }

  carry(deliver) {
    const { world, faultOdds } = this;
    if (!this.busIsUp || world.strikes('message lost', faultOdds)) return;
    for (let copies = world.strikes('message repeated', faultOdds) ? 2 : 1; copies > 0; copies -= 1) {
      world.after(world.between(0, world.strikes('message delayed', faultOdds) ? 20_000 : 4), deliver);
    }
  }

  /** Gives the answer of whichever engine gets the order, or nothing if none comes in time. `slot` stands by there. */
  async ask(sender, orderOf, slot) {
    const reply = await new Promise((resolve) => {
      this.world.after(ANSWER_MS, resolve);
      this.carry(async () => {
        const engine = this.world.pick(this.engines.filter(({ alive }) => alive));
        if (!engine) return resolve();
        if (!engine.awake) await engine.wait(0);
        const ordered = engine.runs.submit(orderOf());
        const answer = await Promise.all([ordered, slot && engine.runs.idleSlots.wait(slot, ordered)]).then(
          ([reply, next]) => (slot ? { ...reply, next } : reply),
          () => undefined,
        );
        return this.carry(() => resolve(answer));
      });
    });
    await sender.wait(reply ? 0 : 500);
    return reply;
  }
}
