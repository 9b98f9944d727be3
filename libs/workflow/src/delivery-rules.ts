import { edgesOf } from './edges';
import type { AgentNode, Graph, WorkflowNode } from './graph';
import type { Violation } from './node-rules';
import { isReviewer, isWriter } from './roles';
import { routesFrom, showRoute } from './route';

// Each rule asks whether a node can be reached without passing certain others. That is one search, however many
// paths the graph has.

type NodeTest = (node: WorkflowNode) => boolean;

const writes = (node: WorkflowNode): node is AgentNode => 'role' in node && isWriter(node.role);
const reviews = (node: WorkflowNode): node is AgentNode => 'role' in node && isReviewer(node.role);
const plans = (node: WorkflowNode): node is AgentNode => 'role' in node && node.role === 'SPEC';

/** Routes on which none of the `avoided` nodes succeeds. One may still be left by a failing edge. */
function routesAvoiding(graph: Graph, start: string, avoided: NodeTest): Map<string, string[]> {
  return routesFrom(graph, start, (node, edge) => edge.failing || !avoided(node));
}

function routeToDeliver(graph: Graph, start: string, avoided: NodeTest): string[] | undefined {
  const routes = routesAvoiding(graph, start, avoided);
  return graph.nodes.map((node) => (node.kind === 'deliver' ? routes.get(node.id) : undefined)).find(Boolean);
}

export function ungatedDelivery(graph: Graph): Violation[] {
  const ends = graph.nodes.filter((node) => node.kind === 'deliver').map((node) => node.id);
  if (ends.length === 0)
    return [
      {
        path: ['nodes'],
        message: 'No node is of kind deliver, so no run could ever be ready. Add one after the gate.',
      },
    ];
  return graph.nodes.flatMap((node, index) =>
    edgesOf(node)
      .filter(({ name, target }) => ends.includes(target) && (node.kind !== 'gate' || name !== 'onPass'))
      .map(({ name }) => ({
        path: ['nodes', index, name],
        message: `The edge ${name} of "${node.id}" leads to deliver, and only a gate's onPass may. End the path with the gate.`,
      })),
  );
}

export function nothingWritten(graph: Graph): Violation[] {
  if (graph.startsFrom) return [];
  const delivery = routeToDeliver(graph, graph.start, writes);
  if (delivery)
    return [
      {
        path: ['start'],
        message: `The path ${showRoute(delivery)} delivers with no write at all. Put a writer on it.`,
      },
    ];
  const routes = routesAvoiding(graph, graph.start, writes);
  return graph.nodes.flatMap((node, index) => {
    const route = routes.get(node.id);
    if (!route || !(reviews(node) || node.kind === 'verify' || node.kind === 'gate')) return [];
    const message = `The path ${showRoute(route)} reaches "${node.id}" before there is a change to judge. Put a writer before it.`;
    return [{ path: ['nodes', index], message }];
  });
}

export function missedChecks(graph: Graph): Violation[] {
  const checks: { name: string; is: NodeTest }[] = [
    { name: 'verification', is: (node) => node.kind === 'verify' },
    ...graph.nodes
      .filter(reviews)
      .map(({ id }) => ({ name: `the reviewer "${id}"`, is: (node: WorkflowNode) => node.id === id })),
  ];
  const written = graph.nodes
    .filter(writes)
    .map((node) => ({ by: node.id, next: node.next, path: ['nodes', graph.nodes.indexOf(node)] }));
  if (graph.startsFrom) written.push({ by: 'the given change', next: graph.start, path: ['start'] });
  return written.flatMap(({ by, next, path }) => {
    return checks.flatMap((check) => {
      const route = routeToDeliver(graph, next, (node) => writes(node) || check.is(node));
      if (!route) return [];
      const message = `The path ${showRoute([by, ...route])} misses ${check.name} after its last write. Put that between the writer and the gate.`;
      return [{ path, message }];
    });
  });
}

export function ignoredFailures(graph: Graph): Violation[] {
  return graph.nodes.flatMap((node, index) =>
    edgesOf(node).flatMap(({ name, target, failing }) => {
      const route = failing && routeToDeliver(graph, target, writes);
      if (!route) return [];
      const message = `The failing edge ${name} of "${node.id}" can reach deliver without another write, by ${showRoute(route)}. Lead it to a writer, through a retry node, or to needs_human.`;
      return [{ path: ['nodes', index, name], message }];
    }),
  );
}

/** `user-visible` is read from the plan. With no plan, or one that is replaced later, a needed review is skipped. */
export function undecidableConditions(graph: Graph): Violation[] {
  const unplanned = routesAvoiding(graph, graph.start, plans);
  return graph.nodes.flatMap((reviewer, index) => {
    if (!reviews(reviewer) || reviewer.when !== 'user-visible') return [];
    const bypass = (planner: AgentNode): string[] | undefined =>
      routeToDeliver(graph, planner.id, (node) => node.id === reviewer.id);
    const route = unplanned.get(reviewer.id) ?? graph.nodes.filter(plans).map(bypass).find(Boolean);
    if (!route) return [];
    const message = `The condition user-visible is read from the plan, and on the path ${showRoute(route)} "${reviewer.id}" does not follow one. Put the SPEC node before it, or remove when.`;
    return [{ path: ['nodes', index, 'when'], message }];
  });
}
