import { dayLeftMicroUsd, runLeftMicroUsd, type DaySpend } from './budgets';
import type { Reserve } from './commands';
import type { DecisionBuilder } from './decision-builder';
import { leasedSteps, openSteps, roleOf, type Lease, type LeasedStep, type Run, type Step } from './state';

/** Covers most steps whole, and lets 50 start at once within the default day. */
const FIRST_MICRO_USD = 4_000_000;
/** Granted beyond what was asked, so that not every model call has to ask. */
const SPARE_MICRO_USD = 2_000_000;

/** What a step of this run sets aside as it starts, if the day has that much. Agents side by side share what is left. */
export function firstAllowanceOf(run: Run): number {
  const agents = openSteps(run).filter((step) => roleOf(run, step)).length;
  return Math.min(FIRST_MICRO_USD, Math.ceil(runLeftMicroUsd(run) / agents));
}

/** What a try is known to have spent. */
export const usedMicroUsd = (lease: Lease): number => lease.lastRequest?.spentMicroUsd ?? 0;

const runLeftWithout = (run: Run, own: Step, amountOf: (lease: Lease) => number): number =>
  leasedSteps(run)
    .filter(({ step }) => step !== own.step)
    .reduce((left, { lease }) => left - amountOf(lease), runLeftMicroUsd(run));

/** The part of the run's budget that none of its other steps holds. */
export const runFreeMicroUsd = (run: Run, step: Step): number =>
  runLeftWithout(run, step, (lease) => lease.allowanceMicroUsd);

/** The most that the step could get, if the other steps spent nothing more. */
export const largestAllowanceOf = (run: Run, step: Step, day: DaySpend): number =>
  Math.min(runLeftWithout(run, step, usedMicroUsd), dayLeftMicroUsd(run, day));

/** A running step asks for more. It gets less than it needs only when no wait could bring more. */
export function reserve(decision: DecisionBuilder, asking: LeasedStep, { request, others }: Reserve): void {
  const { run } = decision;
  const { step, lease } = asking;
  const { ordinal, spentMicroUsd, neededMicroUsd, canWait } = request;
  // A request that arrives again must not take back what the worker has been given since.
  if (ordinal !== (lease.lastRequest?.ordinal ?? 0) + 1) return;
  const ceiling = largestAllowanceOf(run, asking, others);
  const dayFree = dayLeftMicroUsd(run, others) - others.reservedMicroUsd;
  const free = Math.min(ceiling, runFreeMicroUsd(run, asking), dayFree);
  const waiting = canWait && free < Math.min(neededMicroUsd, ceiling);
  if (waiting && lease.lastRequest?.waiting) return;

  const kept = canWait ? spentMicroUsd : lease.allowanceMicroUsd;
  // A step that waits gives back what it has not spent, or steps could wait for each other for ever.
  const granted = waiting ? 0 : Math.min(free, neededMicroUsd + SPARE_MICRO_USD);
  const allowanceMicroUsd = Math.max(kept, granted);
  decision.emit('allowance.changed', { step, allowanceMicroUsd, ordinal, spentMicroUsd, neededMicroUsd, waiting });
}
