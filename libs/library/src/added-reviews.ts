import { quote, unlessProblems, type Parsed, type Problem } from '@andon/settings';
import { isReviewer, NEEDS_HUMAN, nodeSchema, violationsOf, type AgentNode, type Graph } from '@andon/workflow';
import type { Library } from './library';

export interface Reviewed {
  graph: Graph;
  /** By the id of each added node, the library that added it. */
  addedBy: Map<string, string>;
}

/** Puts the reviewers that libraries ask for before the gate. It only adds: every other node keeps its agent. */
export function withReviews(library: Library, original: Graph, existing: readonly string[]): Parsed<Reviewed> {
  let graph = original;
  const addedBy = new Map<string, string>();
  const problems: Problem[] = [];
  const present = new Set(existing);
  for (const { name: adder, manifest } of library.layers) {
    manifest.content.reviews.forEach((name, index) => {
      if (present.has(name)) return;
      present.add(name);
      const added = addReview(library, graph, name);
      if ('cause' in added) return void problems.push(manifest.problemAt(['reviews', index], added.cause));
      graph = added.graph;
      addedBy.set(added.id, adder);
    });
  }
  return unlessProblems(problems, { graph, addedBy });
}

function addReview(library: Library, graph: Graph, agent: string): { graph: Graph; id: string } | { cause: string } {
  const role = library.agents.get(agent)?.agentType;
  if (!role || role === 'FOREMAN' || !isReviewer(role))
    return { cause: `No reviewer named ${quote(agent)} is installed. Name an agent whose agentType reviews.` };
  const gate = graph.nodes.findLast((node) => node.kind === 'gate');
  const taken = new Set([NEEDS_HUMAN, ...graph.nodes.map(({ id }) => id)]);
  const id = taken.has(agent) ? `review-${graph.nodes.length}` : agent;
  const node = nodeSchema.safeParse({
    id,
    kind: 'agent',
    role,
    agent,
    next: gate?.id,
    onChangesRequested: gate?.onFail,
  });
  if (!gate || !node.success) return { cause: `${quote(agent)} cannot name a node. Use letters, digits, - and _.` };

  const nodes = graph.nodes.flatMap((each) => {
    if (each === gate) return [node.data as AgentNode, each];
    if ('next' in each && each.next === gate.id) return { ...each, next: id };
    return 'onPass' in each && each.onPass === gate.id ? { ...each, onPass: id } : each;
  });
  const [violation] = violationsOf({ ...graph, nodes });
  if (!violation) return { graph: { ...graph, nodes }, id };
  return {
    cause: `${quote(agent)} cannot be added to a workflow. ${violation.message} Give it a node there yourself.`,
  };
}
