import type { Match } from '@andon/run';
import { quote, refuse, unlessProblems, type Located, type Parsed, type Problem, type TextFile } from '@andon/settings';
import { locateWorkflow, type Graph } from '@andon/workflow';
import { withReviews } from './added-reviews';
import { weakening } from './review-rules';
import type { Layer } from './layer';
import { workflowPath, type Library } from './library';
import { findAgent, type ResolvedAgent } from './find-agent';

export interface ResolvedWorkflow {
  graph: Graph;
  /** By the id of each agent and gate node. */
  agents: Record<string, ResolvedAgent>;
}

export const STANDARD = 'standard';

/** Finds the agent of every node in an installed workflow, given by name, or in a file, which is taken as written. */
export function resolveWorkflow(library: Library, choice: string | TextFile): Parsed<ResolvedWorkflow> {
  if (typeof choice !== 'string') {
    const workflow = locateWorkflow(choice);
    return workflow.ok ? resolveAgents(library, workflow.value) : workflow;
  }
  const workflow = library.workflows.get(choice);
  if (!workflow) return refuse('workflow', 0, notInstalled(library, choice));
  const plain = resolveAgents(library, workflow);
  if (!plain.ok) return plain;

  // A review that may be skipped does not stand for one that a library adds.
  const certain = workflow.content.nodes.flatMap((node) =>
    'when' in node && node.when ? [] : (plain.value.agents[node.id]?.name ?? []),
  );
  const reviewed = withReviews(library, workflow.content, certain);
  if (!reviewed.ok) return reviewed;
  const { graph, addedBy } = reviewed.value;
  return addedBy.size === 0 ? plain : resolveAgents(library, { ...workflow, content: graph }, addedBy);
}

/** A run's own choice comes first, then the repository's, then that of the highest library that has one. */
export function chooseWorkflow(
  library: Library,
  asked: string | TextFile | undefined,
  projects: string,
): Match['workflow'] {
  const named = (name: string, reason: string): Match['workflow'] => ({
    name,
    library: library.definitions.get(workflowPath(name))?.library ?? null,
    reason,
  });
  if (typeof asked === 'string') return named(asked, 'The run asks for it.');
  if (asked) return { name: asked.name, library: null, reason: 'The run brings it as a file.' };
  if (projects !== STANDARD) return named(projects, 'andon.yaml names it.');
  const { name, by } = defaultWorkflow(library);
  return named(name, by ? `The library ${by.name} makes it the default.` : 'It is the default.');
}

/** An import's choice holds only if it weakens nothing of the default before it. */
export function defaultWorkflow({ layers, workflows }: Library): { name: string; by?: Layer } {
  let chosen: { name: string; by?: Layer } = { name: STANDARD };
  for (const layer of layers) {
    const { workflow } = layer.manifest.content;
    if (layer.origin === 'imported') {
      if (workflow === undefined) continue;
      const [before, after] = [workflows.get(chosen.name), workflows.get(workflow)];
      if (before && after && !weakening(before.content, after.content)) chosen = { name: workflow, by: layer };
    } else if (workflow !== undefined) chosen = { name: workflow, by: layer };
    else if (layer.definitions.some(({ path }) => path === workflowPath(STANDARD))) chosen = { name: STANDARD };
  }
  return chosen;
}

export function notInstalled(library: Library, name: string): string {
  const installed = [...library.workflows.keys()].sort().join(', ');
  return `No workflow named ${quote(name)} is installed. Use one of: ${installed}.`;
}

function resolveAgents(
  library: Library,
  { content: graph, problemAt }: Located<Graph>,
  addedBy = new Map<string, string>(),
): Parsed<ResolvedWorkflow> {
  const agents: Record<string, ResolvedAgent> = {};
  const problems: Problem[] = [];
  graph.nodes.forEach((node, index) => {
    if (node.kind !== 'agent' && node.kind !== 'gate') return;
    const found = findAgent(library, node.role, node.kind === 'agent' ? node.agent : undefined);
    if ('cause' in found)
      return void problems.push(problemAt(['nodes', index, 'agent'], `Node "${node.id}" ${found.cause}`));
    const adder = addedBy.get(node.id);
    agents[node.id] = adder ? { ...found.agent, reason: `The library ${adder} adds this review.` } : found.agent;
  });
  return unlessProblems(problems, { graph, agents });
}
