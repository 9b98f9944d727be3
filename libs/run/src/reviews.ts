import { BASE_CHECKS, isReviewer, type AgentNode, type WorkflowNode } from '@andon/workflow';
import { nodeOf, type Run, type Step } from './state';

export const isReview = (node: WorkflowNode | undefined): node is AgentNode =>
  node?.kind === 'agent' && isReviewer(node.role);

export const isApproval = (step: Step | undefined): boolean =>
  step?.outcome === 'passed' || step?.outcome === 'skipped';

/** The reviews that follow each other from this node on. None writes or reads another's verdict, so they run at once. */
export function reviewsFrom(run: Run, id: string): AgentNode[] {
  const reviews: AgentNode[] = [];
  for (let node = nodeOf(run, id); isReview(node) && !reviews.includes(node); node = nodeOf(run, node.next))
    reviews.push(node);
  return reviews;
}

const endsReviews = ({ service, escalation, node }: Step): boolean =>
  service !== 'reviewer' && !escalation && node !== BASE_CHECKS;

/** The steps since the workflow last did anything but review. A new commit or new commands therefore void them all. */
export const currentReviews = ({ steps }: Run): Step[] => steps.slice(steps.findLastIndex(endsReviews) + 1);

export const currentReviewAt = (run: Run, { id }: AgentNode): Step | undefined =>
  currentReviews(run).findLast(({ node }) => node === id);
