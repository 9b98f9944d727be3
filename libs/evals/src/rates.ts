import type { Rate } from '@andon/protocol';

const Z = 1.959964;

/** Wilson's 95% interval with continuity correction, which stays wide enough for a handful of trials. */
export function rateOf(share: number, trials: number): Rate | null {
  if (trials <= 0) return null;
  const bound = (sign: 1 | -1): number => {
    const p = share + sign / (2 * trials);
    if (p <= 0 || p >= 1) return p <= 0 ? 0 : 1;
    const spread = Z * Math.sqrt((p * (1 - p)) / trials + Z ** 2 / (4 * trials ** 2));
    return (p + Z ** 2 / (2 * trials) + sign * spread) / (1 + Z ** 2 / trials);
  };
  return { value: share, low: bound(-1), high: bound(1) };
}

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each case weighs the same however many of its repeats gave a verdict, so errors cannot shift the rate. */
export function rateOverCases(repeats: readonly (readonly boolean[])[]): Rate | null {
  const judged = repeats.filter((results) => results.length > 0);
  if (judged.length === 0) return null;
  const share = mean(judged.map((results) => mean(results.map(Number))));
  return rateOf(share, judged.length / mean(judged.map((results) => 1 / results.length)));
}

/** Newcombe's interval for `after` less `before`. */
export function differenceOf(before: Rate, after: Rate): Rate {
  const value = after.value - before.value;
  return {
    value,
    low: value - Math.hypot(after.value - after.low, before.high - before.value),
    high: value + Math.hypot(after.high - after.value, before.value - before.low),
  };
}
