import { BASE_CHECKS, type RetryNode } from '@andon/workflow';
import { retriesTakenAt } from './evolve';
import { spentMicroUsd, type Run } from './state';
import type { GuardRecord } from './step-result';

/** All runs' spend on this UTC day, and what steps in flight may still add to it. */
export interface DaySpend {
  spentMicroUsd: number;
  reservedMicroUsd: number;
}

const microUsd = (usd: number): number => Math.round(usd * 1e6);
const dollars = (micro: number): string => `$${(micro / 1e6).toFixed(2)}`;

/** `wanted` steps would start together. The base's checks count as part of `prepare`. */
export function checkStepBudget(run: Run, wanted = 1): GuardRecord {
  const steps = run.steps.filter(
    ({ outcome, escalation, node }) => outcome !== 'skipped' && !escalation && node !== BASE_CHECKS,
  ).length;
  const limit = run.settings.limits.steps;
  const more = wanted > 1 ? `, its reviews need ${wanted} more` : '';
  const message = `The run has taken ${steps} steps${more}, and limits.steps allows ${limit}.`;
  return {
    guard: 'step_budget',
    examined: { steps, limit },
    refusal: steps + wanted <= limit ? undefined : { code: 'step_budget', message },
  };
}

export function checkRetryBudget(run: Run, node: RetryNode): GuardRecord {
  const retries = retriesTakenAt(run, node.id);
  const message = `The work was sent back again, and the node "${node.id}" has used its ${node.maxRetries} retries.`;
  return {
    guard: 'retry_budget',
    examined: { retries, limit: node.maxRetries },
    refusal: retries < node.maxRetries ? undefined : { code: 'retries_exhausted', message },
  };
}

const MAX_REPAIRS = 2;

export function checkRepairBudget(ordinal: number): GuardRecord {
  const message = `This pull request has had its ${MAX_REPAIRS} repairs, and more is asked of it.`;
  return {
    guard: 'repair_budget',
    examined: { repairs: ordinal - 1, limit: MAX_REPAIRS },
    refusal: ordinal <= MAX_REPAIRS ? undefined : { code: 'repairs_exhausted', message },
  };
}

/** Without what a try in flight has spent. */
export const runLeftMicroUsd = (run: Run): number => microUsd(run.settings.limits.runCostUsd) - spentMicroUsd(run);

export const dayLeftMicroUsd = (run: Run, day: DaySpend): number =>
  microUsd(run.settings.limits.dayCostUsd) - day.spentMicroUsd;

export function checkCostBudget(run: Run, day: DaySpend): GuardRecord {
  const { runCostUsd, dayCostUsd } = run.settings.limits;
  const runLeft = runLeftMicroUsd(run);
  const dayLeft = dayLeftMicroUsd(run, day);
  const left = Math.min(runLeft, dayLeft);
  const message =
    runLeft <= dayLeft
      ? `The run has spent ${dollars(spentMicroUsd(run))}, and limits.runCostUsd is $${runCostUsd}.`
      : `Today's runs have spent ${dollars(day.spentMicroUsd)}, and limits.dayCostUsd is $${dayCostUsd}.`;
  return {
    guard: 'cost_budget',
    examined: { runLeftMicroUsd: runLeft, dayLeftMicroUsd: dayLeft },
    refusal: left > 0 ? undefined : { code: 'cost_budget', message },
  };
}
