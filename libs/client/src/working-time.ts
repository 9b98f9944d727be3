import type { StepView } from '@andon/protocol';

type Timed = Pick<StepView, 'startedAt' | 'durationMs'>;

/**
 * For how long, up to a moment, at least one step was at work. Steps that ran side by side count once, and a wait
 * for a person does not count.
 */
export function workedMs(steps: readonly Timed[], untilMs = Infinity): number {
  const spans = steps.flatMap(({ startedAt, durationMs }) => {
    if (!startedAt) return [];
    const startMs = Date.parse(startedAt);
    return { startMs, endMs: Math.min(untilMs, durationMs === null ? Date.now() : startMs + durationMs) };
  });
  let [totalMs, reachedMs] = [0, 0];
  for (const { startMs, endMs } of spans.toSorted((a, b) => a.startMs - b.startMs)) {
    totalMs += Math.max(0, endMs - Math.max(startMs, reachedMs));
    reachedMs = Math.max(reachedMs, endMs);
  }
  return totalMs;
}
