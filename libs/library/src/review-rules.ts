import { isReviewer, NEEDS_HUMAN, type Graph, type Role } from '@andon/workflow';

/** The roles whose built-in agents stand between a change and its delivery. An import's own work beside them. */
const BUILT_IN_REVIEWS: readonly Role[] = ['SECURITY', 'UX', 'ACCEPT', 'FOREMAN'];

export const isBuiltInReview = (role: Role): boolean => BUILT_IN_REVIEWS.includes(role);

/** An import adds reviews. It never chooses the agent of one that is there, or speaks to it. */
export const mayImportAssign = (role: Role): boolean => role !== 'FOREMAN' && !isReviewer(role);

/** The reviews of `original` that `other` drops, gives to another agent, or holds to another condition. */
function reviewsDropped(original: Graph, other: Graph): Role[] {
  const reviews = ({ nodes }: Graph): { role: Role; agent?: string; when?: string; tools?: unknown }[] =>
    nodes.flatMap((node) => (node.kind === 'agent' && node.onChangesRequested !== undefined ? [node] : []));
  return reviews(original)
    .filter(({ role, agent, when, tools }) =>
      reviews(other).every(
        (node) =>
          node.role !== role ||
          node.agent !== agent ||
          (node.when !== undefined && node.when !== when) ||
          (node.tools !== undefined && JSON.stringify(node.tools) !== JSON.stringify(tools)),
      ),
    )
    .map(({ role }) => role);
}

/** Whether the gate's call for a person can lead anywhere else. */
const overrulesGate = ({ nodes }: Graph): boolean =>
  nodes.some((node) => node.kind === 'gate' && node.onNeedsHuman !== NEEDS_HUMAN);

/** How `other` would let through what `original` stops. Unset if it would not. */
export function weakening(original: Graph, other: Graph): string | undefined {
  const dropped = reviewsDropped(original, other);
  if (dropped.length > 0) return `drops or alters the ${dropped.join(' and ')} review`;
  return overrulesGate(other) && !overrulesGate(original) ? "passes over the gate's call for a person" : undefined;
}
