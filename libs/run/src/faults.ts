import { MAX_CRASHES } from './leases';
import { currentReviews } from './reviews';
import { baseChecksStepOf, type Run, type Step } from './state';

/** The kind of Andon's own fault that halted the run. It is made of fixed words, so it tells nothing of the project. */
export function ownFaultOf(run: Run): string | undefined {
  if (run.status === 'failed') return 'broken_invariant';
  if (!run.stop) return undefined;
  // Of steps side by side, any may be the one that stopped the run.
  const latest = [baseChecksStepOf(run), run.steps.findLast(({ escalation }) => !escalation), ...currentReviews(run)];
  const lastVisits = latest.filter((step) => step === run.steps.findLast(({ node }) => node === step?.node));
  return lastVisits.map((step) => step && faultOf(step)).find(Boolean);
}

function faultOf(step: Step): string | undefined {
  const reason = { ...{ ...step.result }.reason };
  if (step.crashes >= MAX_CRASHES) return `${step.service}_crashed`;
  // A refusal, such as of a protected branch, has no detail: it is delivery working as it should.
  if (reason.code === 'delivery_failed' && reason.detail) return 'broken_delivery';
  const judge = step.service === 'reviewer' || step.service === 'gate';
  return judge && reason.code === 'agent_failed' ? 'unreadable_verdict' : undefined;
}
