import { ENGINE_TIMEOUT_MS } from '@andon/protocol';
import type { Run, StepService } from '@andon/run';
import type { Pointer } from '../../services/engine/src/batch';
import type { Slot } from '../../services/engine/src/idle-slots';
import type { Operation } from '../../services/engine/src/operations';
import { RunLog } from '../../services/engine/src/run-log';
import { SWEEP_MS, Sweeper } from '../../services/engine/src/sweeper';
import { STEP_SERVICES } from '../fleet/sample-run';
import { MemoryDatabase, storeOf } from './memory-store';
import { Process, type World } from './world';

/** Unacknowledged, with the time from which it may be delivered. */
export type QueuedPointer = { service: StepService; dueMs: number };

/** The real `RunLog` and `Sweeper` of each engine, and a bus that loses, repeats and delays what it carries. */
export class Fleet {
  readonly engines: (Process & { runs: RunLog })[] = [];
  readonly hosts: (Process & { pull(): void })[] = [];
  readonly database: MemoryDatabase;
  pointers: QueuedPointer[] = [];
  busDownUntilMs = 0;

  constructor(
    readonly world: World,
    private readonly faultOdds: number,
  ) {
    this.database = new MemoryDatabase(world);
  }

  get busIsUp(): boolean {
    return this.world.nowMs >= this.busDownUntilMs;
  }

  /** Whether a heartbeat gets through now. */
  get hears(): boolean {
    const reachable = this.busIsUp && this.world.nowMs >= this.database.downUntilMs;
    return reachable && this.engines.some(({ awake }) => awake) && !this.world.injects('beat lost', this.faultOdds);
  }

  startEngine(): void {
    const { world } = this;
    const engine = new Process(world);
    const store = storeOf(this.database, engine, this.faultOdds / 4);
    const nowMs = (): number => world.nowMs;
    const send = (pointers: readonly Pointer[]): void =>
      pointers.forEach((pointer) => this.carry(() => this.enqueue(pointer)));
    const runs = new RunLog(store, {
      nowMs,
      after: (ms, action) => void engine.wait(ms).then(action),
      nextTurn: () => engine.wait(0),
      announce: send,
      committed: () => undefined,
      unreadable: (runId, error) => world.violations.push(`P6: ${runId} cannot be folded: ${String(error)}`),
    });
    const queuedAt = (name: StepService): number => this.pointers.filter(({ service }) => service === name).length;
    const sweeper = new Sweeper(runs, {
      nowMs,
      beat: async () => this.hears || Promise.reject(new Error('The beat went unheard.')),
      deadlines: store.deadlines,
      queued: () => Promise.resolve(new Map(STEP_SERVICES.map((name) => [name, queuedAt(name)]))),
      resend: (pointers) => (world.count('pointers reissued'), Promise.resolve(send(pointers))),
      onError: () => undefined,
    });
    void engine.repeat(SWEEP_MS, () => sweeper.sweep().catch(() => undefined));
    this.engines.push(Object.assign(engine, { runs }));
  }

  private enqueue({ service }: Pointer): void {
    this.pointers.push({ service, dueMs: 0 });
    const first = this.world.between(0, 2);
    for (const index of this.hosts.keys()) this.hosts[(first + index) % this.hosts.length]?.pull();
  }

  private carry(deliver: () => unknown): void {
    const { world, faultOdds } = this;
    if (!this.busIsUp || world.injects('message lost', faultOdds)) return;
    for (let copies = world.injects('message repeated', faultOdds) ? 2 : 1; copies > 0; copies -= 1) {
      world.after(world.between(0, world.injects('message delayed', faultOdds) ? 20_000 : 4), deliver);
    }
  }

  /** Gives the answer of whichever engine gets the operation, or nothing if none comes in time. `slot` waits there. */
  async ask<Reply>(
    sender: Process,
    operationOf: () => Operation<Reply>,
    slot?: Slot,
  ): Promise<{ reply: Reply; next?: Run } | undefined> {
    const answer = await new Promise<{ reply: Reply; next?: Run } | undefined>((resolve) => {
      this.world.after(ENGINE_TIMEOUT_MS, () => resolve(undefined));
      this.carry(async () => {
        const engine = this.world.pick(this.engines.filter(({ alive }) => alive));
        if (!engine) return resolve(undefined);
        if (!engine.awake) await engine.wait(0);
        const submitted = engine.runs.submit(operationOf());
        const answer = await Promise.all([submitted, slot && engine.runs.idleSlots.wait(slot, submitted)]).then(
          ([reply, next]) => ({ reply, next }),
          () => undefined,
        );
        return this.carry(() => resolve(answer));
      });
    });
    await sender.wait(answer ? 0 : 500);
    return answer;
  }
}
