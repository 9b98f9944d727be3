import type { Effort } from '@andon/workflow';
import type { Fault } from '../executor';

/** Below this a reply is too short to be of use. */
export const FEWEST_OUTPUT_TOKENS = 1024;

/** Thinking counts as output, so the highest efforts need more room. */
export const outputTokensFor = (effort?: Effort): number => (effort === 'xhigh' || effort === 'max' ? 64_000 : 32_000);

/** The longest reply, up to `wanted`, that the money covers. It is 0 when none is. */
export function affordableOutputTokens(
  wanted: number,
  microUsd: number,
  costMicroUsd: (outputTokens: number) => number,
): number {
  if (costMicroUsd(wanted) <= microUsd) return wanted;
  let [covered, tooMany] = [0, wanted];
  while (tooMany - covered > 1) {
    const middle = Math.floor((covered + tooMany) / 2);
    if (costMicroUsd(middle) <= microUsd) covered = middle;
    else tooMany = middle;
  }
  return covered;
}

const dollars = (microUsd: number): string => `$${(microUsd / 1_000_000).toFixed(microUsd < 100_000 ? 4 : 2)}`;

export const overBudget = (spentMicroUsd: number, allowanceMicroUsd: number): Fault => ({
  kind: 'over_budget',
  message:
    `The agent has spent ${dollars(spentMicroUsd)} of its allowance of ${dollars(allowanceMicroUsd)}, ` +
    'and the rest does not cover another model call.',
});
