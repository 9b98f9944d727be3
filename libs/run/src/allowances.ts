import { dayLeftMicroUsd, runLeftMicroUsd, type DaySpend } from './budgets';
import type { Reserve } from './commands';
import type { DecisionBuilder } from './decision-builder';
import type { Lease, Run, Step } from './state';

/** Covers most steps whole, and lets 50 start at once within the default day. */
const FIRST_MICRO_USD = 4_000_000;
/** Granted beyond what was asked, so that not every model call has to ask. */
const SPARE_MICRO_USD = 2_000_000;

/** What a step of this run sets aside as it starts, if the day has that much. */
export const firstAllowanceOf = (run: Run): number => Math.min(FIRST_MICRO_USD, runLeftMicroUsd(run));

/** The most that the open step could get, if the other steps spent nothing more. */
export const largestAllowanceOf = (run: Run, day: DaySpend): number =>
  Math.min(runLeftMicroUsd(run), dayLeftMicroUsd(run, day));

/** A running step asks for more. It gets less than it needs only when no wait could bring more. */
export function reserve(decision: DecisionBuilder, { step }: Step, lease: Lease, { request, others }: Reserve): void {
  const { ordinal, spentMicroUsd, neededMicroUsd, canWait } = request;
  // A request that arrives again must not take back what the worker has been given since.
  if (ordinal !== (lease.lastRequest?.ordinal ?? 0) + 1) return;
  const ceiling = largestAllowanceOf(decision.run, others);
  const free = Math.min(ceiling, dayLeftMicroUsd(decision.run, others) - others.reservedMicroUsd);
  const waiting = canWait && free < Math.min(neededMicroUsd, ceiling);
  if (waiting && lease.lastRequest?.waiting) return;

  const kept = canWait ? spentMicroUsd : lease.allowanceMicroUsd;
  // A step that waits gives back what it has not spent, or steps could wait for each other for ever.
  const granted = waiting ? 0 : Math.min(free, neededMicroUsd + SPARE_MICRO_USD);
  const allowanceMicroUsd = Math.max(kept, granted);
  decision.emit('allowance.changed', { step, allowanceMicroUsd, ordinal, spentMicroUsd, neededMicroUsd, waiting });
}
