import type { RunGraph } from '@andon/protocol';
import type { RunEvent } from '@andon/run';
import { BASE_CHECKS, edgesOf, NEEDS_HUMAN, PREPARE, type Graph } from '@andon/workflow';

function visitOf({ type, data }: RunEvent): string[] {
  if (type === 'step.requested' || type === 'step.skipped' || type === 'retry.taken') return [data.node];
  return type === 'run.escalated' ? [NEEDS_HUMAN] : [];
}

/** A workflow with its two implicit nodes, and the way that a run has taken through it. */
export function graphOf({ start, nodes }: Graph, events: readonly RunEvent[]): RunGraph {
  // The base's checks run beside the workflow, and lie on none of its edges.
  const trail = events.flatMap(visitOf).filter((id) => id !== BASE_CHECKS);
  const taken = new Set(trail.map((to, index) => `${trail[index - 1]} ${to}`));
  const edges = [
    { from: PREPARE, to: start, failing: false },
    ...nodes.flatMap((node) => edgesOf(node).map(({ target, failing }) => ({ from: node.id, to: target, failing }))),
  ];
  const all = [{ id: PREPARE, kind: 'prepare' }, ...nodes, { id: NEEDS_HUMAN, kind: 'person' }];
  return {
    nodes: all.map((node) => ({
      id: node.id,
      kind: node.kind,
      role: 'role' in node ? node.role : null,
      when: ('when' in node && node.when) || null,
      visits: trail.filter((id) => id === node.id).length,
    })),
    edges: edges.map((edge) => ({ ...edge, taken: taken.has(`${edge.from} ${edge.to}`) })),
  };
}
