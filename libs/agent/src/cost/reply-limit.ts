import { mostOutputTokensOf } from '../model-limits';
import type { CallTracker } from '../call-tracker';
import { affordableOutputTokens, outputTokensFor } from './allowance';
import type { CacheLife } from './cache-life';

/** A step that is lost is charged its largest call, so one call may not stake much of the money. */
const SHARE_OF_ONE_CALL = 1 / 4;

export interface ReplyLimit {
  tokens: number;
  /** True when the money does not cover a reply of the usual length. */
  isShort: boolean;
  /** The most that the call can cost. */
  costMicroUsd: number;
}

/** The longest reply that the model can give, as far as this share of the money left covers it. */
export const ampleOutputTokens = <T>(
  tracker: CallTracker<T>,
  share: number,
  costMicroUsd: (outputTokens: number) => number,
): number =>
  affordableOutputTokens(mostOutputTokensOf(tracker.call.model) ?? 0, tracker.mostLeftMicroUsd * share, costMicroUsd);

/** Sets money aside for the next model call, and says how long its reply may be. */
export async function reserveReply<T>(
  tracker: CallTracker<T>,
  promptTokens: number,
  cacheLife: CacheLife,
): Promise<ReplyLimit> {
  const cost = (output: number): number => tracker.meter.largestCallMicroUsd(promptTokens, output, cacheLife);
  const usual = outputTokensFor(tracker.call.effort);
  const wanted = Math.max(usual, ampleOutputTokens(tracker, SHARE_OF_ONE_CALL, cost));
  const tokens = affordableOutputTokens(wanted, await tracker.reserve(cost(wanted)), cost);
  return { tokens, isShort: tokens < usual, costMicroUsd: cost(tokens) };
}
