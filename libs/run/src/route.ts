import { BASE_CHECKS, isWriter, NEEDS_HUMAN, PREPARE } from '@andon/workflow';
import type { AgentNode, RetryNode, WorkflowNode } from '@andon/workflow';
import { checkRetryBudget, checkStepBudget } from './budgets';
import { applies } from './conditions';
import type { DecisionBuilder } from './decision-builder';
import { missingEvidence } from './readiness';
import type { Reason } from './reason';
import { currentReviewAt, isReview, reviewsFrom } from './reviews';
import { baseChecksStepOf, nodeOf, type Run, type Step } from './state';
import type { StepService } from './primitives';

/** Why the run stops, and where it resumes, if an edge leads to a person. */
export interface Handover {
  reason: Reason;
  resumeAt: string;
}

export function follow(decision: DecisionBuilder, target: string, handover: Handover): void {
  if (target === NEEDS_HUMAN) return decision.stop(handover.reason, handover.resumeAt);
  const node = nodeOf(decision.run, target);
  if (!node) return decision.fail(`The workflow has no node "${target}".`);
  if (node.kind === 'retry') return passRetry(decision, node, handover);
  if (!decision.run.commands) return request(decision, PREPARE, 'verifier', target);
  // If the base's checks stop, the run stops only here, so that what the steps beside them paid for is kept.
  const base = { ...{ ...baseChecksStepOf(decision.run) }.result };
  if (base.outcome === 'stopped') return decision.stop(base.reason as Reason, target);

  if (isReview(node)) return requestReviews(decision, node);
  const missing = node.kind === 'deliver' ? missingEvidence(decision.run) : [];
  if (missing.length > 0) return decision.fail(`The run reached delivery without ${missing.join(', ')}.`);
  request(decision, node.id, serviceOf(node));
}

/** Starts a run, or takes it up again. If it lacks the results of its base's checks, they run beside `node`. */
export function enter(decision: DecisionBuilder, node: string): void {
  const { run } = decision;
  if (run.commands && baseChecksStepOf(run)?.outcome !== 'passed')
    decision.emit('step.requested', { ...nextVisit(run, BASE_CHECKS), service: 'verifier' });
  follow(decision, node, defaultHandover(node));
}

export function defaultHandover(node: string): Handover {
  const message = `The workflow hands the run to a person after "${node}".`;
  return { reason: { code: 'needs_information', message }, resumeAt: node };
}

function passRetry(decision: DecisionBuilder, node: RetryNode, handover: Handover): void {
  const refusal = decision.record(checkRetryBudget(decision.run, node));
  if (refusal) {
    const resumeAt = node.next === NEEDS_HUMAN ? handover.resumeAt : node.next;
    return follow(decision, node.exhausted, { reason: { ...refusal, detail: handover.reason.detail }, resumeAt });
  }
  decision.emit('retry.taken', { node: node.id });
  follow(decision, node.next, handover);
}

function request(decision: DecisionBuilder, node: string, service: StepService, then?: string): void {
  const refusal = decision.record(checkStepBudget(decision.run));
  if (refusal) decision.stop(refusal, then ?? node);
  else decision.emit('step.requested', { ...nextVisit(decision.run, node), service, then });
}

/** Requests at once every review from `first` on whose verdict does not stand. */
function requestReviews(decision: DecisionBuilder, first: AgentNode): void {
  const { run } = decision;
  const reviews = reviewsFrom(run, first.id);
  const outcomeAt = (node: AgentNode): Step['outcome'] => currentReviewAt(run, node)?.outcome;
  // Requested changes have not been acted on yet if the run stopped for a review that gave no verdict.
  const interrupted = reviews.some((node) => outcomeAt(node) === 'stopped' && applies(run, node));
  const stands = (node: AgentNode): boolean =>
    applies(run, node)
      ? outcomeAt(node) === 'passed' || (interrupted && outcomeAt(node) === 'failed')
      : outcomeAt(node) === 'skipped';
  const due = reviews.filter((node) => !stands(node));

  const wanted = due.filter((node) => applies(run, node));
  const refusal = wanted.length > 0 && decision.record(checkStepBudget(run, wanted.length));
  if (refusal) return decision.stop(refusal, first.id);
  for (const node of due) {
    const visit = { ...nextVisit(decision.run, node.id), service: 'reviewer' as const };
    if (wanted.includes(node)) decision.emit('step.requested', node === first ? visit : { ...visit, beside: first.id });
    else decision.emit('step.skipped', { ...visit, when: String(node.when), commit: run.change?.commit });
  }
  const last = reviews.at(-1) as AgentNode;
  if (wanted.length === 0) follow(decision, last.next, defaultHandover(last.id));
}

/** A step that an outage, a budget or the run's stop ended is repeated under the same attempt number. */
function nextVisit(run: Run, node: string): { step: number; node: string; attempt: number } {
  const previous = run.steps.findLast((step) => step.node === node);
  const unjudged =
    previous?.outcome === 'cancelled' || (previous?.result?.outcome === 'stopped' && !previous.result.report);
  return { step: run.steps.length + 1, node, attempt: (previous?.attempt ?? 0) + (unjudged ? 0 : 1) };
}

function serviceOf(node: Exclude<WorkflowNode, RetryNode>): StepService {
  if (node.kind !== 'agent') return ({ verify: 'verifier', gate: 'gate', deliver: 'delivery' } as const)[node.kind];
  if (isWriter(node.role)) return 'coder';
  return node.role === 'TRIAGE' ? 'triage' : 'planner';
}
