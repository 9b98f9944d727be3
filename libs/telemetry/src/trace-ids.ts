import { hash } from 'node:crypto';

/** Every service derives the same ids from the run's, so no message has to carry a trace's context. */
export function traceIdsOf(runId: string): { traceId: string; spanId: string } {
  const digest = hash('sha256', runId);
  return { traceId: digest.slice(0, 32), spanId: digest.slice(32, 48) };
}

/** The W3C form, with the run's root span as parent. */
export function traceparentOf(runId: string): string {
  const { traceId, spanId } = traceIdsOf(runId);
  return `00-${traceId}-${spanId}-01`;
}
