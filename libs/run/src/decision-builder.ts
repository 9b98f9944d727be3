import { chargeFor } from './charges';
import type { SpendReports } from './commands';
import type { EventData, EventType, RunEvent } from './events';
import { evolve } from './evolve';
import type { Reason } from './reason';
import { leasedSteps, type Run } from './state';
import type { GuardRecord } from './step-result';

/** The events of one decision, and the run as it stands after them. */
export class DecisionBuilder {
  readonly events: RunEvent[] = [];

  constructor(
    public run: Run,
    readonly nowMs: number,
  ) {}

  emit<Type extends EventType>(type: Type, data: EventData<Type>): void {
    const event = { type, at: new Date(this.nowMs).toISOString(), data } as RunEvent;
    this.events.push(event);
    this.run = evolve(this.run, event);
  }

  /** Records what a guard examined, and gives its refusal if it made one. */
  record(guard: GuardRecord, step?: number): Reason | undefined {
    this.emit(guard.refusal ? 'guard.refused' : 'guard.passed', { ...guard, step });
    return guard.sentBack ? undefined : guard.refusal;
  }

  stop(reason: Reason, resumeAt: string): void {
    this.releaseAll('unneeded');
    this.emit('run.escalated', { reason, resumeAt });
  }

  fail(message: string): void {
    this.releaseAll('unneeded');
    this.emit('run.failed', { message });
  }

  /** Ends every lease, and charges what it may have spent. Its worker hears of that at its next heartbeat. */
  releaseAll(cause: 'cancelled' | 'unneeded', lastReports: SpendReports = {}): void {
    for (const { step, lease } of leasedSteps(this.run))
      this.emit('step.released', { step, cause, usage: chargeFor(lease, lastReports[lease.token]) });
  }
}
