import { STANDBY_MS } from '@andon/protocol';
import { openStep, type Run, type StepService } from '@andon/run';
import type { Batch } from './batch';
import { claim, type Pending } from './orders';

/** A slot that has just handed in a result. */
export interface Slot {
  service: StepService;
  worker: string;
  /** The bus's limit, as for a claim. */
  mostBytes?: number;
}

interface Offer extends Slot {
  sinceMs: number;
  answer(run?: Run): void;
}

type Grants = Map<Offer, Run>;

export interface Clock {
  nowMs(): number;
  after(ms: number, action: () => void): void;
}

/**
 * Slots that wait a moment for their next step. One gets its lease in the commit that requests the step, which saves a
 * pointer, a claim and a second commit. The wait is short, since a worker that has died would be granted a lease all the same.
 */
export class Standby {
  private readonly lines = new Map<StepService, Set<Offer>>();

  constructor(private readonly clock: Clock) {}

  /**
   * Gives the run once its lease is committed, or nothing if the slot should pull a pointer. If `result` fails, the
   * worker hears only of that, so the slot leaves.
   */
  wait(slot: Slot, result: Promise<unknown>): Promise<Run | undefined> {
    return new Promise((answer) => {
      const offer = { ...slot, sinceMs: this.clock.nowMs(), answer };
      const line = this.lines.get(slot.service) ?? new Set();
      this.lines.set(slot.service, line.add(offer));
      const leave = (): unknown => line.delete(offer) && answer(undefined);
      this.clock.after(STANDBY_MS, leave);
      result.catch(leave);
    });
  }

  /** The last order of a batch. A slot that it has once taken is answered when the batch ends, however that ends. */
  lastOrder(): Pending {
    const taken: Offer[] = [];
    const answer = (grants?: Grants): void => taken.forEach((offer) => offer.answer(grants?.get(offer)));
    return { order: { carryOut: (batch) => this.serve(batch, taken) }, resolve: answer, reject: () => answer() };
  }

  private serve(batch: Batch, taken: Offer[]): Grants {
    const grants: Grants = new Map();
    for (const [service, line] of this.lines) {
      let waiting = batch.board.waitingAt(service);
      for (const offer of line) {
        if (waiting === 0) break;
        line.delete(offer);
        taken.push(offer);
        // An engine that was frozen gets here before its timers do.
        if (batch.nowMs - offer.sinceMs > STANDBY_MS) continue;
        waiting -= 1;
        const run = this.grant(batch, offer);
        if (run) grants.set(offer, run);
      }
    }
    return grants;
  }

  /** Only in place of a pointer that is not yet sent. Those on the bus must be pulled, or they would pile up there. */
  private grant(batch: Batch, { service, worker, mostBytes }: Offer): Run | undefined {
    const pointer = batch.pointers.findIndex((each) => each.service === service);
    if (pointer < 0) return undefined;
    // A step that was cut off goes round all replicas, or the one that failed it could use up its tries.
    if (batch.board.due(service).some((run) => openStep(run)?.startedAt)) return undefined;
    const reply = claim(service, worker, batch.nowMs, mostBytes).carryOut(batch);
    if ('refusal' in reply) return undefined;
    batch.pointers.splice(pointer, 1);
    return reply.run;
  }
}
