import { type Library, resolveWorkflow } from '@andon/library';
import type { Config, Problem } from '@andon/settings';
import { type AgentDefinition, type Graph, NEEDS_HUMAN, type Role, roleSchema } from '@andon/workflow';
import { badArguments } from './exit-codes';

export const NODE = 'agent';

export function roleNamed(name: string): Role {
  const { data: role } = roleSchema.safeParse(name.toUpperCase());
  if (role) return role;
  throw badArguments(`There is no role "${name}". Choose from ${roleSchema.options.join(', ')}.`);
}

/** One node, which leads nowhere. */
export function graphOf(role: Role): Graph {
  const edges = { onPass: NEEDS_HUMAN, onFail: NEEDS_HUMAN, onNeedsHuman: NEEDS_HUMAN };
  return {
    start: NODE,
    nodes: [
      role === 'FOREMAN'
        ? { id: NODE, kind: 'gate', role, ...edges }
        : { id: NODE, kind: 'agent', role, next: NEEDS_HUMAN },
    ],
  };
}

/** The agent that a workflow's node of this role gets. */
function defaultAgent(library: Library, role: Role): AgentDefinition | undefined {
  const problemAt = (_: unknown, message: string): Problem => ({ file: NODE, line: 0, message });
  const workflows = new Map([[NODE, { content: graphOf(role), problemAt }]]);
  const resolved = resolveWorkflow({ ...library, workflows }, NODE);
  return resolved.ok ? resolved.value.agents[NODE] : undefined;
}

/** The role's agent, with the model's full name. */
export function chooseAgent(
  library: Library,
  config: Config,
  role: Role,
  choice: { agent?: string; model?: string },
): AgentDefinition {
  const agent = choice.agent === undefined ? defaultAgent(library, role) : library.agents.get(choice.agent);
  if (agent?.agentType !== role) {
    const fitting = [...library.agents.values()].filter(({ agentType }) => agentType === role).map(({ name }) => name);
    const cause = choice.agent ? `There is no ${role} agent "${choice.agent}".` : `${role} has no default agent.`;
    const remedy =
      fitting.length > 0
        ? `Give --agent one of: ${fitting.join(', ')}.`
        : `Add one as agents/NAME/agent.md in your library, with agentType: ${role}.`;
    throw badArguments(`${cause} ${remedy}`);
  }
  const named = choice.model ?? agent.model;
  const model = new Map(Object.entries(config.models)).get(named) ?? named;
  if (config.allowedModels.length > 0 && !config.allowedModels.includes(model)) {
    throw badArguments(`${model} is not in allowedModels. Allow it in config.yaml, or choose another with --model.`);
  }
  return { ...agent, model };
}
