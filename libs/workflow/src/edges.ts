import type { WorkflowNode } from './graph';

const ONWARD = ['next', 'onPass'] as const;
const FAILING = ['onFail', 'onChangesRequested', 'onNeedsFiles', 'onPlan', 'onNeedsHuman', 'exhausted'] as const;
export type EdgeName = (typeof ONWARD)[number] | (typeof FAILING)[number];

export interface Edge {
  /** The field of the node that holds the edge. */
  name: EdgeName;
  /** A node's id, or `needs_human`. */
  target: string;
  /** Whether the edge is taken because something went wrong. */
  failing: boolean;
}

export function edgesOf(node: WorkflowNode): Edge[] {
  const fields: { id: string } & Partial<Record<EdgeName, string>> = node;
  return [...ONWARD, ...FAILING].flatMap((name) => {
    const target = fields[name];
    return target === undefined ? [] : [{ name, target, failing: FAILING.some((failing) => failing === name) }];
  });
}
