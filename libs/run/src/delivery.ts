import type { Draft } from './draft';
import { enter } from './route';
import { isPassedWrite, lastWriter, type Run, type Step } from './state';
import type { Merge, StepResult } from './step-result';

/** A result that no sound delivery service sends. */
export function deliveryFault(run: Run, { outcome, merge, commit, pullRequest }: StepResult): string | undefined {
  if (outcome === 'merged') return merge && run.target ? undefined : 'reported a merge with nothing to merge';
  if (outcome !== 'passed') return `reported "${outcome}"`;
  if (commit !== { ...run.change }.commit) return "passed a commit that is not the run's";
  if (run.target) return pullRequest ? undefined : 'passed without a pull request';
  return pullRequest && 'opened a pull request while delivery is off';
}

export function concludeDelivery(draft: Draft, step: Step, { merge, commit, pullRequest }: StepResult): void {
  if (merge) return judgeMerge(draft, step, merge);
  draft.emit('run.readied', { commit: String(commit) });
  if (pullRequest) draft.emit('run.delivered', { commit: String(commit), pullRequest });
}

/** A merge takes the path that follows a write, which validation has shown to hold every check. */
function judgeMerge(draft: Draft, step: Step, merge: Merge): void {
  const { steps, workflow } = draft.run;
  const writer = lastWriter(draft.run);
  if (merge.change.conflicts && !writer) {
    const message =
      'The change conflicts with what has arrived on the remote, and no writer has run who could settle that.';
    return draft.stop({ code: 'delivery_failed', message }, step.node);
  }
  draft.emit('base.merged', merge);
  if (merge.change.conflicts) return enter(draft, String(writer));
  const wrote = steps.findLast(isPassedWrite);
  const node: { id: string; next?: string } | undefined = workflow.graph.nodes.find(({ id }) => id === wrote?.node);
  enter(draft, node?.next ?? workflow.graph.start);
}
