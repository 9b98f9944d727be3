import type { SpendReport } from './commands';
import { NO_USAGE, type Usage } from './primitives';
import type { Lease } from './state';

/** Charged for a model step that vanished before it said anything. */
const UNREPORTED_MICRO_USD = 1_000_000;

/** A worker that is cut off may have been in the middle of its largest call, which its allowance covered. */
export function chargeFor({ allowanceMicroUsd, lastRequest }: Lease, lastReport: SpendReport | undefined): Usage {
  if (allowanceMicroUsd === 0) return NO_USAGE;
  const usage = lastReport?.usage ?? NO_USAGE;
  const seen = Math.max(usage.costMicroUsd, lastRequest?.spentMicroUsd ?? 0);
  const unseen = lastReport?.largestCallMicroUsd ?? UNREPORTED_MICRO_USD;
  return { ...usage, costMicroUsd: Math.max(seen, Math.min(seen + unseen, allowanceMicroUsd)), estimated: true };
}
