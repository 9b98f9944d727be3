import { BASE_CHECKS, NEEDS_HUMAN, PREPARE, type AgentNode, type EdgeName } from '@andon/workflow';
import { concludeDelivery, deliveryFault } from './delivery';
import type { DecisionBuilder } from './decision-builder';
import type { Reason, ReasonCode } from './reason';
import { currentReviewAt, isApproval, reviewsFrom } from './reviews';
import { enter, follow, defaultHandover, type Handover } from './route';
import { lastWriter, nodeOf, openSteps, roleOf, type Run, type Step } from './state';
import type { StepResult } from './step-result';

/** The node id under which the gate service hands a run to a person. No workflow can use it. */
export const ESCALATE = 'gate:escalate';

/** Stops that say something true about the run even when a judge reports them. */
const KEPT_CODES: ReasonCode[] = ['cost_budget', 'diff_too_large', 'acceptance_unverified', 'disk_full'];

/** Records how a step ended, and moves the run on. */
export function conclude(decision: DecisionBuilder, step: Step, result: StepResult): void {
  const fault = faultOf(decision.run, step, result);
  if (fault) {
    decision.emit('step.finished', { step: step.step, outcome: 'stopped', usage: result.usage, log: result.log });
    return decision.fail(`The ${step.service} service ${fault}.`);
  }
  decision.emit('step.finished', { ...result, step: step.step });

  // Whatever the gate service says, and even if it says nothing, an escalation ends with a person.
  if (step.escalation) return decision.stop(step.escalation, step.then ?? step.node);
  if (step.node === BASE_CHECKS) return concludeBaseChecks(decision, result);
  if (step.service === 'reviewer') return concludeReviews(decision, step.beside ?? step.node);
  if (result.outcome === 'stopped' && result.reason)
    return halt(decision, step, result.reason, resumptionPoint(decision.run, step, result.reason));
  if (step.node === PREPARE) return enter(decision, step.then ?? decision.run.workflow.graph.start);

  if (step.service === 'delivery') return concludeDelivery(decision, step, result);
  follow(decision, edgeOf(decision.run, step, result.outcome), handoverOf(decision.run, step, result, step.node));
}

/** If they stopped, so does a run whose delivery waits for them. Any other stops before its next step. */
function concludeBaseChecks(decision: DecisionBuilder, { outcome, reason }: StepResult): void {
  const delivery = openSteps(decision.run).find(({ service }) => service === 'delivery');
  if (outcome === 'stopped' && delivery) decision.stop(reason as Reason, delivery.node);
}

/** Reviews side by side move the run once, when the last of them has ended. */
function concludeReviews(decision: DecisionBuilder, first: string): void {
  const { run } = decision;
  if (openSteps(run).some(({ service }) => service === 'reviewer')) return;
  const reviews = reviewsFrom(run, first);
  const unapproved = reviews.filter((node) => !isApproval(currentReviewAt(run, node)));
  const last = reviews.at(-1) as AgentNode;
  // The run goes on from the first of these, whichever one stopped it, so that it passes none by.
  const next = unapproved[0]?.id ?? last.next;
  const setbacks = unapproved.flatMap((node) => currentReviewAt(run, node) ?? []);

  // A missing verdict comes first, and then a verdict that the workflow gives to a person.
  const step =
    setbacks.find(({ outcome }) => outcome === 'stopped') ??
    setbacks.find((each) => edgeOf(run, each, each.outcome) === NEEDS_HUMAN) ??
    setbacks[0];
  if (!step) return follow(decision, next, defaultHandover(last.id));
  const result = step.result as StepResult;
  if (result.outcome === 'stopped') return halt(decision, step, result.reason as Reason, next);
  follow(decision, edgeOf(run, step, result.outcome), handoverOf(run, step, result, next));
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
  if (step.node === BASE_CHECKS) {
    return result.outcome === 'passed' && result.checks?.length ? undefined : 'ran no check on the base';
  }
  if (step.service === 'delivery') return deliveryFault(run, result);
  if (result.outcome !== 'passed') return undefined;
  if (step.service === 'coder') return result.change?.refused === false ? undefined : 'passed without a change';
  const judges = step.service !== 'triage' && step.service !== 'planner';
  return judges && result.commit !== run.change?.commit ? "passed a commit that is not the run's" : undefined;
}

function halt(decision: DecisionBuilder, step: Step, reason: Reason, resumeAt: string): void {
  const judge = step.service === 'reviewer' || step.service === 'gate';
  if (!judge || KEPT_CODES.includes(reason.code)) return decision.stop(reason, resumeAt);

  const message = `"${step.node}" gave no verdict. ${reason.message}`;
  if (step.service === 'gate') return decision.stop({ ...reason, code: 'gate_unreachable', message }, resumeAt);
  decision.emit('step.requested', {
    step: decision.run.steps.length + 1,
    node: ESCALATE,
    attempt: 1,
    service: 'gate',
    then: resumeAt,
    escalation: { ...reason, code: 'reviewer_unreachable', message },
  });
}

function resumptionPoint(run: Run, step: Step, reason: Reason): string {
  // Once the machine is fixed, the check that it failed is what has to run again.
  const before = run.steps.findLast(({ node }) => ![step.node, PREPARE, BASE_CHECKS].includes(node));
  const diagnosed = roleOf(run, step) === 'DIAGNOSE' && reason.code === 'environment_fault';
  return diagnosed && before?.service === 'verifier' ? before.node : (step.then ?? step.node);
}

function edgeOf(run: Run, step: Step, outcome: Step['outcome']): string {
  const node: { id?: string } & Partial<Record<EdgeName, string>> = { ...nodeOf(run, step.node) };
  const edges: Partial<Record<string, string>> = {
    passed: node.next ?? node.onPass,
    failed: node.onChangesRequested ?? node.onFail,
    needs_files: node.onNeedsFiles,
    needs_plan: node.onPlan,
    needs_human: node.onNeedsHuman,
  };
  return edges[String(outcome)] ?? NEEDS_HUMAN;
}

function handoverOf(run: Run, step: Step, { outcome, report: detail }: StepResult, resumeAt: string): Handover {
  const here = (code: ReasonCode, message: string): Handover => ({
    reason: { code, message, detail },
    resumeAt,
  });
  if (outcome === 'needs_human') return here('gate_escalated', 'The gate wants a person to decide.');
  if (outcome === 'needs_files') return here('cannot_build', 'The writer needs files that the plan does not give it.');
  if (outcome === 'needs_plan') return here('cannot_plan', 'The diagnosis is that the plan is wrong.');
  if (outcome !== 'failed') return defaultHandover(step.node);
  const sentBack = here(
    'retries_exhausted',
    `"${step.node}" sent the work back, and the workflow has no retry for it.`,
  );
  return { ...sentBack, resumeAt: lastWriter(run) ?? resumeAt };
}
