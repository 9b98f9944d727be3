import { quote, refuse, unlessProblems, type Located, type Parsed, type Problem, type TextFile } from '@andon/settings';
import { locateWorkflow, type AgentDefinition, type Graph, type Role } from '@andon/workflow';
import type { Library } from './library-folder';

export interface ResolvedWorkflow {
  name: string;
  graph: Graph;
  /** By the id of each agent and gate node. */
  agents: Record<string, AgentDefinition>;
}

// Defaults go by name, so that installing one more agent of a role never replaces a reviewer or the gate.
const DEFAULT_AGENTS: Partial<Record<Role, string>> = {
  TRIAGE: 'triage',
  SPEC: 'planner',
  IMPLEMENT: 'implementer',
  TESTS: 'tester',
  DIAGNOSE: 'diagnosis',
  ACCEPT: 'acceptance',
  SECURITY: 'security',
  UX: 'ux',
  REVIEW: 'reviewer',
  FOREMAN: 'gate',
};

/** Finds the agent of every node in an installed workflow, given by name, or in a workflow file. */
export function resolveWorkflow(library: Library, choice: string | TextFile): Parsed<ResolvedWorkflow> {
  if (typeof choice !== 'string') {
    const workflow = locateWorkflow(choice);
    return workflow.ok ? staff(library, choice.name, workflow.value) : workflow;
  }
  const workflow = library.workflows.get(choice);
  return workflow ? staff(library, choice, workflow) : refuse('workflow', 0, notInstalled(library, choice));
}

export function notInstalled(library: Library, name: string): string {
  const installed = [...library.workflows.keys()].sort().join(', ');
  return `No workflow named ${quote(name)} is installed. Use one of: ${installed}.`;
}

function staff(
  library: Library,
  name: string,
  { content: graph, problemAt }: Located<Graph>,
): Parsed<ResolvedWorkflow> {
  const agents: Record<string, AgentDefinition> = {};
  const problems: Problem[] = [];
  graph.nodes.forEach((node, index) => {
    if (node.kind !== 'agent' && node.kind !== 'gate') return;
    const found = findAgent(library, node.role, node.kind === 'agent' ? node.agent : undefined);
    if ('agent' in found) agents[node.id] = found.agent;
    else problems.push(problemAt(['nodes', index, 'agent'], `Node "${node.id}" ${found.cause}`));
  });
  return unlessProblems(problems, { name, graph, agents });
}

function findAgent(library: Library, role: Role, named?: string): { agent: AgentDefinition } | { cause: string } {
  const fitting = [...library.agents.values()].filter((agent) => agent.agentType === role).map((agent) => agent.name);
  const remedy =
    fitting.length > 0
      ? `The agents of that role are: ${fitting.join(', ')}.`
      : `Add one as agents/NAME/agent.md in your library, with agentType: ${role}.`;
  const name = named ?? DEFAULT_AGENTS[role] ?? (fitting.length === 1 ? fitting[0] : undefined);
  if (name === undefined) return { cause: `names no agent, and the role ${role} has no default. ${remedy}` };

  const agent = library.agents.get(name);
  if (!agent) return { cause: `needs the ${role} agent ${quote(name)}, which is not installed. ${remedy}` };
  if (agent.agentType !== role)
    return {
      cause: `has the role ${role}, but its agent ${quote(name)} has the agentType ${agent.agentType}. ${remedy}`,
    };
  return { agent };
}
