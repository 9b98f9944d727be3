import { isReviewer, type Graph, type Role } from '@andon/workflow';

/** The roles that stand between a change and its delivery. No import replaces their agents, or speaks to them. */
const JUDGES: readonly Role[] = ['SECURITY', 'UX', 'ACCEPT', 'FOREMAN'];

export const isJudge = (role: Role): boolean => JUDGES.includes(role);

/** An import adds reviews, and never chooses the agent of one that is there. */
export const mayImportAssign = (role: Role): boolean => role !== 'FOREMAN' && !isReviewer(role);

/** The reviews of `original` that `other` drops, gives to another agent, or holds to another condition. */
export function reviewsDropped(original: Graph, other: Graph): Role[] {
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
