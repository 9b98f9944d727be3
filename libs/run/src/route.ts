import { isReviewer, isWriter, NEEDS_HUMAN, PREPARE, type RetryNode, type WorkflowNode } from '@andon/workflow';
import { checkRetryBudget, checkStepBudget } from './budgets';
import { applies } from './conditions';
import type { Draft } from './draft';
import { missingEvidence } from './readiness';
import type { Reason } from './reason';
import { nodeOf, type Run } from './state';
import type { StepService } from './vocabulary';

/** Why the run stops, and where it resumes, if an edge leads to a person. */
export interface Handover {
  reason: Reason;
  resumeAt: string;
}

export function follow(draft: Draft, target: string, handover: Handover): void {
  if (target === NEEDS_HUMAN) return draft.stop(handover.reason, handover.resumeAt);
  const node = nodeOf(draft.run, target);
  if (!node) return draft.emit('run.failed', { message: `The workflow has no node "${target}".` });
  if (node.kind === 'retry') return passRetry(draft, node, handover);
  if (!draft.run.commands) return request(draft, PREPARE, 'verifier', target);

  if ('when' in node && !applies(draft.run, node)) {
    const skipped = { ...nextVisit(draft.run, node.id), service: serviceOf(node), when: String(node.when) };
    draft.emit('step.skipped', { ...skipped, commit: draft.run.change?.commit });
    return follow(draft, node.next, plainHandover(node.id));
  }
  const missing = node.kind === 'deliver' ? missingEvidence(draft.run) : [];
  if (missing.length > 0) {
    return draft.emit('run.failed', { message: `The run reached delivery without ${missing.join(', ')}.` });
  }
  request(draft, node.id, serviceOf(node));
}

export const enter = (draft: Draft, node: string): void => follow(draft, node, plainHandover(node));

export function plainHandover(node: string): Handover {
  const message = `The workflow hands the run to a person after "${node}".`;
  return { reason: { code: 'needs_information', message }, resumeAt: node };
}

function passRetry(draft: Draft, node: RetryNode, handover: Handover): void {
  const refusal = draft.record(checkRetryBudget(draft.run, node));
  if (refusal) {
    const resumeAt = node.next === NEEDS_HUMAN ? handover.resumeAt : node.next;
    return follow(draft, node.exhausted, { reason: { ...refusal, detail: handover.reason.detail }, resumeAt });
  }
  draft.emit('retry.taken', { node: node.id });
  follow(draft, node.next, handover);
}

function request(draft: Draft, node: string, service: StepService, then?: string): void {
  const refusal = draft.record(checkStepBudget(draft.run));
  if (refusal) draft.stop(refusal, then ?? node);
  else draft.emit('step.requested', { ...nextVisit(draft.run, node), service, then });
}

/** A step that an outage or a budget stopped is repeated under the same attempt number. */
export function nextVisit(run: Run, node: string): { step: number; node: string; attempt: number } {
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
