import { Refusal } from '@andon/home';
import type { EvalBudget } from '@andon/protocol';
import { createInterface } from 'node:readline/promises';
import { note } from '../terminal/output';
import { counted, dollars } from '../terminal/units';
import type { Planned } from './plan';

export interface Ceiling {
  usd: number;
  statement: string;
}

export function ceilingOf(plan: readonly Planned[], budget: EvalBudget, maxCostUsd = Infinity): Ceiling {
  const { runCostUsd, dayCostUsd, dayLeftUsd, scoring } = budget;
  if (dayLeftUsd <= 0) {
    const message = `Today's runs have spent all ${dollars(dayCostUsd)} of limits.dayCostUsd. Raise it, or wait for the next UTC day.`;
    throw new Refusal('cost_budget', message);
  }
  const grades = plan.filter(({ graded }) => graded).length * scoring.scorers;
  const runsUsd = Math.min(plan.length * runCostUsd, dayLeftUsd);
  const gradesUsd = Math.min(grades * scoring.gradeCostUsd, scoring.dayLeftUsd);
  const usd = Math.min(runsUsd + gradesUsd, maxCostUsd);

  const lines = [
    `It spends at most ${dollars(usd)}${usd === maxCostUsd ? ', which is --max-cost' : ''}:`,
    `  ${counted(plan.length, 'run')} of up to ${dollars(runCostUsd)} each, with ${dollars(dayLeftUsd)} left of today's ${dollars(dayCostUsd)}, which your other runs share`,
    grades > 0 &&
      `  up to ${counted(grades, 'grade')} of up to ${dollars(scoring.gradeCostUsd)} each, with ${dollars(scoring.dayLeftUsd)} left for scoring today (--no-grade leaves them out)`,
    'If the money runs out, the remaining trials are reported as errors.',
  ];
  return { usd, statement: lines.filter(Boolean).join('\n') };
}

export async function requireConsent(yes: boolean | undefined): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new Refusal('consent_needed', 'Nothing was spent. To go ahead, add --yes.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question('Go ahead? [y/N] ').catch(() => ''), closed]);
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Refusal('consent_needed', 'Nothing was spent.');
  note('');
}
