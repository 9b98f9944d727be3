import { PREPARE } from '@andon/workflow';
import { isApproval, isReview } from './reviews';
import { isVerification, stepsSinceLastWrite, type Run, type Step } from './state';

/**
 * What the run's commit still lacks before it may be called ready. Workflow validation already rules these gaps out;
 * this reads the record itself, so that a fault in routing or in a worker cannot produce a ready run.
 */
export function missingEvidence(run: Run): string[] {
  const { commit, conflicts } = { ...run.change };
  if (!commit) return ['a change'];
  if (conflicts) return ['the settling of its conflicts'];
  const judged = stepsSinceLastWrite(run).filter((step) => step.commit === commit);
  const lastAt = (node: string): Step | undefined => judged.findLast((step) => step.node === node);
  // A later preparation means that the commands have changed since.
  const prepared = run.steps.findLastIndex((step) => step.node === PREPARE);
  const verification = run.steps.slice(prepared).findLast((step) => isVerification(step) && judged.includes(step));
  const lastVerdict = judged.findLast((step) => step.service !== 'delivery');

  const unreviewed = run.workflow.graph.nodes.filter(isReview).filter((node) => !isApproval(lastAt(node.id)));
  return [
    ...(verified(verification) ? [] : ['verification']),
    ...unreviewed.map((node) => `the review "${node.id}"`),
    ...(lastVerdict?.service === 'gate' && lastVerdict.outcome === 'passed' ? [] : ["the gate's acceptance"]),
  ];
}

function verified(step: Step | undefined): boolean {
  // Stryker disable next-line ArrayDeclaration: a list of anything but passed checks is refused like an empty one.
  const { outcome, checks = [] } = { ...step?.result };
  return outcome === 'passed' && checks.length > 0 && checks.every((check) => check.exitCode === 0 || check.tolerated);
}
