import { isReviewer, isWriter, NEEDS_HUMAN, PREPARE, type RetryNode, type WorkflowNode } from '@andon/workflow';
import { checkRetryBudget, checkStepBudget } from './budgets';
import { applies } from './conditions';
import type { DecisionBuilder } from './decision-builder';
import { missingEvidence } from './readiness';
import type { Reason } from './reason';
import { nodeOf, type Run } from './state';
import type { StepService } from './primitives';

/** Why the run stops, and where it resumes, if an edge leads to a person. */
export interface Handover {
  reason: Reason;
  resumeAt: string;
}

export function follow(decision: DecisionBuilder, target: string, handover: Handover): void {
  if (target === NEEDS_HUMAN) return decision.stop(handover.reason, handover.resumeAt);
  const node = nodeOf(decision.run, target);
  if (!node) return decision.emit('run.failed', { message: `The workflow has no node "${target}".` });
  if (node.kind === 'retry') return passRetry(decision, node, handover);
  if (!decision.run.commands) return request(decision, PREPARE, 'verifier', target);

  if ('when' in node && !applies(decision.run, node)) {
    const skipped = { ...nextVisit(decision.run, node.id), service: serviceOf(node), when: String(node.when) };
    decision.emit('step.skipped', { ...skipped, commit: decision.run.change?.commit });
    return follow(decision, node.next, defaultHandover(node.id));
  }
  const missing = node.kind === 'deliver' ? missingEvidence(decision.run) : [];
  if (missing.length > 0) {
    return decision.emit('run.failed', { message: `The run reached delivery without ${missing.join(', ')}.` });
  }
  request(decision, node.id, serviceOf(node));
}

export const enter = (decision: DecisionBuilder, node: string): void => follow(decision, node, defaultHandover(node));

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

/** A step that an outage or a budget stopped is repeated under the same attempt number. */
function nextVisit(run: Run, node: string): { step: number; node: string; attempt: number } {
  const previous = run.steps.findLast((step) => step.node === node);
  const unjudged = previous?.result?.outcome === 'stopped' && !previous.result.report;
  return { step: run.steps.length + 1, node, attempt: (previous?.attempt ?? 0) + (unjudged ? 0 : 1) };
}

function serviceOf(node: Exclude<WorkflowNode, RetryNode>): StepService {
  if (node.kind !== 'agent') return ({ verify: 'verifier', gate: 'gate', deliver: 'delivery' } as const)[node.kind];
  if (isWriter(node.role)) return 'coder';
  if (isReviewer(node.role)) return 'reviewer';
  return node.role === 'TRIAGE' ? 'triage' : 'planner';
}
