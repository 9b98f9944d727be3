import { MAX_CRASHES } from './leases';
import type { Run } from './state';

/** The kind of Andon's own fault that halted the run. It is made of fixed words, so it tells nothing of the project. */
export function ownFaultOf(run: Run): string | undefined {
  if (run.status === 'failed') return 'broken_invariant';
  const step = run.steps.findLast(({ escalation }) => !escalation);
  if (!run.stop || !step) return undefined;
  const reason = { ...{ ...step.result }.reason };
  if (step.crashes >= MAX_CRASHES) return `${step.service}_crashed`;
  // A refusal, such as of a protected branch, has no detail: it is delivery working as it should.
  if (reason.code === 'delivery_failed' && reason.detail) return 'broken_delivery';
  const judge = step.service === 'reviewer' || step.service === 'gate';
  return judge && reason.code === 'agent_failed' ? 'unreadable_verdict' : undefined;
}
