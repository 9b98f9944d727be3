import { NEEDS_HUMAN, PREPARE, type EdgeName } from '@andon/workflow';
import { concludeDelivery, deliveryFault } from './delivery';
import type { DecisionBuilder } from './decision-builder';
import type { Reason, ReasonCode } from './reason';
import { enter, follow, defaultHandover, type Handover } from './route';
import { lastWriter, nodeOf, roleOf, type Run, type Step } from './state';
import type { StepResult } from './step-result';

/** The node id under which the gate service hands a run to a person. No workflow can use it. */
export const ESCALATE = 'gate:escalate';

/** Stops that say something true about the run even when a judge reports them. */
const KEPT_CODES: ReasonCode[] = ['cost_budget', 'diff_too_large', 'acceptance_unverified', 'disk_full'];

/** Records how the open step ended, and moves the run on. */
export function conclude(decision: DecisionBuilder, step: Step, result: StepResult): void {
  const fault = faultOf(decision.run, step, result);
  if (fault) {
    decision.emit('step.finished', { step: step.step, outcome: 'stopped', usage: result.usage, log: result.log });
    return decision.emit('run.failed', { message: `The ${step.service} service ${fault}.` });
  }
  decision.emit('step.finished', { ...result, step: step.step });

  // Whatever the gate service says, and even if it says nothing, an escalation ends with a person.
  if (step.escalation) return decision.stop(step.escalation, step.then ?? step.node);
  if (result.outcome === 'stopped' && result.reason) return halt(decision, step, result.reason);
  if (step.node === PREPARE) return enter(decision, step.then ?? decision.run.workflow.graph.start);

  if (step.service === 'delivery') return concludeDelivery(decision, step, result);
  follow(decision, edgeOf(decision.run, step, result.outcome) ?? NEEDS_HUMAN, handoverOf(decision.run, step, result));
}

/** A result that no correct worker sends. */
function faultOf(run: Run, step: Step, result: StepResult): string | undefined {
  if (result.change && step.service !== 'coder') return 'reported a change, which only the coder may';
  if (result.commands && step.node !== PREPARE) return 'reported commands, which only prepare may';
  const merges = step.service === 'delivery' && result.outcome === 'merged';
  if ((result.merge ?? result.outcome === 'merged') && !merges) return 'reported a merge that it may not make';
  if (result.outcome === 'stopped') return result.reason ? undefined : 'stopped without a reason';
  if (step.escalation) return undefined;
  if (step.node === PREPARE) {
    return result.outcome === 'passed' && result.commands?.verify.length ? undefined : 'prepared nothing to verify';
  }
  if (step.service === 'delivery') return deliveryFault(run, result);
  if (result.outcome !== 'passed') return undefined;
  if (step.service === 'coder') return result.change?.refused === false ? undefined : 'passed without a change';
  const judges = step.service !== 'triage' && step.service !== 'planner';
  return judges && result.commit !== run.change?.commit ? "passed a commit that is not the run's" : undefined;
}

function halt(decision: DecisionBuilder, step: Step, reason: Reason): void {
  const judge = step.service === 'reviewer' || step.service === 'gate';
  if (!judge || KEPT_CODES.includes(reason.code))
    return decision.stop(reason, resumptionPoint(decision.run, step, reason));

  const message = `"${step.node}" gave no verdict. ${reason.message}`;
  if (step.service === 'gate') return decision.stop({ ...reason, code: 'gate_unreachable', message }, step.node);
  decision.emit('step.requested', {
    step: decision.run.steps.length + 1,
    node: ESCALATE,
    attempt: 1,
    service: 'gate',
    then: step.node,
    escalation: { ...reason, code: 'reviewer_unreachable', message },
  });
}

function resumptionPoint(run: Run, step: Step, reason: Reason): string {
  // Once the machine is fixed, the check that it failed is what has to run again.
  const before = run.steps.findLast(({ node }) => node !== step.node && node !== PREPARE);
  const diagnosed = roleOf(run, step) === 'DIAGNOSE' && reason.code === 'environment_fault';
  return diagnosed && before?.service === 'verifier' ? before.node : (step.then ?? step.node);
}

function edgeOf(run: Run, step: Step, outcome: StepResult['outcome']): string | undefined {
  const node: { id?: string } & Partial<Record<EdgeName, string>> = { ...nodeOf(run, step.node) };
  const edges: Partial<Record<StepResult['outcome'], string>> = {
    passed: node.next ?? node.onPass,
    failed: node.onChangesRequested ?? node.onFail,
    needs_files: node.onNeedsFiles,
    needs_plan: node.onPlan,
    needs_human: node.onNeedsHuman,
  };
  return edges[outcome];
}

function handoverOf(run: Run, step: Step, { outcome, report: detail }: StepResult): Handover {
  const here = (code: ReasonCode, message: string): Handover => ({
    reason: { code, message, detail },
    resumeAt: step.node,
  });
  if (outcome === 'needs_human') return here('gate_escalated', 'The gate wants a person to decide.');
  if (outcome === 'needs_files') return here('cannot_build', 'The writer needs files that the plan does not give it.');
  if (outcome === 'needs_plan') return here('cannot_plan', 'The diagnosis is that the plan is wrong.');
  if (outcome !== 'failed') return defaultHandover(step.node);
  const sentBack = here(
    'retries_exhausted',
    `"${step.node}" sent the work back, and the workflow has no retry for it.`,
  );
  return { ...sentBack, resumeAt: lastWriter(run) ?? step.node };
}
