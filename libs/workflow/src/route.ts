import { edgesOf, type Edge } from './edges';
import type { Graph, WorkflowNode } from './graph';

export type EdgeFilter = (node: WorkflowNode, edge: Edge) => boolean;

/** The ids along a shortest route to each node that can be reached from `start` over the edges that `open` admits. */
export function routesFrom(graph: Graph, start: string, open: EdgeFilter): Map<string, string[]> {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const routes = new Map([[start, [start]]]);
  // A Map's iterator visits what is added on the way, which makes this a breadth-first search.
  for (const [id, route] of routes) {
    const node = nodes.get(id);
    if (!node) continue;
    for (const edge of edgesOf(node))
      if (!routes.has(edge.target) && open(node, edge)) routes.set(edge.target, [...route, edge.target]);
  }
  return routes;
}

export const showRoute = (route: string[]): string => route.join(' → ');
