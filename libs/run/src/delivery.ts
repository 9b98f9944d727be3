import type { DecisionBuilder } from './decision-builder';
import { enter } from './route';
import { isPassedWrite, lastWriter, type Run, type Step } from './state';
import type { Merge, StepResult } from './step-result';

/** A result that no correct delivery service sends. */
export function deliveryFault(run: Run, { outcome, merge, commit, pullRequest }: StepResult): string | undefined {
  if (outcome === 'merged') return merge && run.target ? undefined : 'reported a merge with nothing to merge';
  if (outcome !== 'passed') return `reported "${outcome}"`;
  if (commit !== { ...run.change }.commit) return "passed a commit that is not the run's";
  if (run.target) return pullRequest ? undefined : 'passed without a pull request';
  return pullRequest && 'opened a pull request while delivery is off';
}

export function concludeDelivery(
  decision: DecisionBuilder,
  step: Step,
  { merge, commit, pullRequest }: StepResult,
): void {
  if (merge) return judgeMerge(decision, step, merge);
  decision.emit('run.readied', { commit: String(commit) });
  if (pullRequest) decision.emit('run.delivered', { commit: String(commit), pullRequest });
}

/** A merge takes the path that follows a write, which validation has shown to hold every check. */
function judgeMerge(decision: DecisionBuilder, step: Step, merge: Merge): void {
  const { steps, workflow } = decision.run;
  const writer = lastWriter(decision.run);
  if (merge.change.conflicts && !writer) {
    const message =
      'The change conflicts with what has arrived on the remote, and no writer has run who could settle that.';
    return decision.stop({ code: 'delivery_failed', message }, step.node);
  }
  decision.emit('base.merged', merge);
  if (merge.change.conflicts) return enter(decision, String(writer));
  const wrote = steps.findLast(isPassedWrite);
  const node: { id: string; next?: string } | undefined = workflow.graph.nodes.find(({ id }) => id === wrote?.node);
  enter(decision, node?.next ?? workflow.graph.start);
}
