import { STANDBY_MS } from '@andon/protocol';
import type { Run, StepService } from '@andon/run';
import type { Batch } from './batch';
import { claim, type Pending } from './operations';

/** A slot that has just handed in a result. */
export interface Slot {
  service: StepService;
  worker: string;
  /** The bus's limit, as for a claim. */
  maxBytes?: number;
}

interface IdleSlot extends Slot {
  sinceMs: number;
  answer(run?: Run): void;
}

type Grants = Map<IdleSlot, Run>;

export interface Clock {
  nowMs(): number;
  after(ms: number, action: () => void): void;
}

/**
 * Slots that wait a moment for their next step. One gets its lease in the commit that requests the step, which saves a
 * pointer, a claim and a second commit. The wait is short, since a worker that has died would be granted a lease all the same.
 */
export class IdleSlots {
  private readonly byService = new Map<StepService, Set<IdleSlot>>();

  constructor(private readonly clock: Clock) {}

  /**
   * Gives the run once its lease is committed, or nothing if the slot should pull a pointer. If `result` fails, the
   * worker hears only of that, so the slot leaves.
   */
  wait(slot: Slot, result: Promise<unknown>): Promise<Run | undefined> {
    return new Promise((answer) => {
      const idle = { ...slot, sinceMs: this.clock.nowMs(), answer };
      const slots = this.byService.get(slot.service) ?? new Set();
      this.byService.set(slot.service, slots.add(idle));
      const leave = (): unknown => slots.delete(idle) && answer(undefined);
      this.clock.after(STANDBY_MS, leave);
      result.catch(leave);
    });
  }

  /** The last operation of a batch. A slot that it has once taken is answered when the batch ends, however that ends. */
  lastOperation(): Pending {
    const taken: IdleSlot[] = [];
    const answer = (grants?: Grants): void => taken.forEach((idle) => idle.answer(grants?.get(idle)));
    return { operation: { apply: (batch) => this.serve(batch, taken) }, resolve: answer, reject: () => answer() };
  }

  private serve(batch: Batch, taken: IdleSlot[]): Grants {
    const grants: Grants = new Map();
    for (const [service, slots] of this.byService) {
      let waiting = batch.activeRuns.waitingAt(service);
      for (const idle of slots) {
        if (waiting === 0) break;
        slots.delete(idle);
        taken.push(idle);
        // An engine that was frozen gets here before its timers do.
        if (batch.nowMs - idle.sinceMs > STANDBY_MS) continue;
        waiting -= 1;
        const run = this.grant(batch, idle);
        if (run) grants.set(idle, run);
      }
    }
    return grants;
  }

  /** Only in place of a pointer that is not yet sent. Those on the bus must be pulled, or they would pile up there. */
  private grant(batch: Batch, { service, worker, maxBytes }: IdleSlot): Run | undefined {
    const pointer = batch.pointers.findIndex((each) => each.service === service);
    if (pointer < 0) return undefined;
    // A step that was cut off goes round all replicas, or the one that failed it could use up its tries.
    if (batch.activeRuns.due(service).some(({ step }) => step.startedAt)) return undefined;
    const reply = claim(service, worker, batch.nowMs, maxBytes).apply(batch);
    if ('refusal' in reply) return undefined;
    batch.pointers.splice(pointer, 1);
    return reply.run;
  }
}
