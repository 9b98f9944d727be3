import { suggest } from '@andon/settings';
import { edgesOf } from './edges';
import { NEEDS_HUMAN, PREPARE, type Graph } from './graph';
import type { Violation } from './node-rules';
import { routesFrom, showRoute, type EdgeFilter } from './route';

export function badIds(graph: Graph): Violation[] {
  return graph.nodes.flatMap(({ id }, index) => {
    const path = ['nodes', index, 'id'];
    // A run's state is keyed by node id, where a name such as `constructor` would find a value that nobody stored.
    if (id === NEEDS_HUMAN || id === PREPARE || id in Object.prototype)
      return [{ path, message: `The id "${id}" is reserved. Give the node another.` }];
    const isFirst = graph.nodes.findIndex((node) => node.id === id) === index;
    return isFirst ? [] : [{ path, message: `Duplicate id "${id}". Give each node its own.` }];
  });
}

export function danglingEdges(graph: Graph): Violation[] {
  const ids = graph.nodes.map((node) => node.id);
  const targets = [...ids, NEEDS_HUMAN];
  const violations: Violation[] = graph.nodes.flatMap((node, index) =>
    edgesOf(node)
      .filter(({ target }) => !targets.includes(target))
      .map(({ name, target }) => ({
        path: ['nodes', index, name],
        message: `The edge ${name} of "${node.id}" leads to "${target}", which is not a node. ${suggest(target, targets)}`,
      })),
  );
  if (!ids.includes(graph.start))
    violations.push({
      path: ['start'],
      message: `The start, "${graph.start}", is not a node. ${suggest(graph.start, ids)}`,
    });
  return violations;
}

export function unreachableNodes(graph: Graph): Violation[] {
  const routes = routesFrom(graph, graph.start, () => true);
  return graph.nodes.flatMap(({ id }, index) => {
    const message = `Node "${id}" is unreachable from the start, so it would never run. Lead an edge to it, or remove it.`;
    return routes.has(id) ? [] : [{ path: ['nodes', index], message }];
  });
}

/** Only a retry node's `next` is counted. Its `exhausted` edge can be taken for ever. */
export function unboundedCycles(graph: Graph): Violation[] {
  const uncounted: EdgeFilter = (node, edge) => node.kind !== 'retry' || edge.name !== 'next';
  // Workflows read downwards, so the last node of a cycle is the likeliest to hold the edge that closes it.
  for (const [index, node] of [...graph.nodes.entries()].reverse())
    for (const edge of edgesOf(node).filter((candidate) => uncounted(node, candidate))) {
      const back = routesFrom(graph, edge.target, uncounted).get(node.id);
      if (!back) continue;
      const message = `The cycle ${showRoute([node.id, ...back])} has no bounded retry. Lead it through the next edge of a retry node.`;
      return [{ path: ['nodes', index, edge.name], message }];
    }
  return [];
}
