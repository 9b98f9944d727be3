import { findAgent, type Library, type StaffedAgent } from '@andon/library';
import { type Graph, NEEDS_HUMAN, type Role, roleSchema } from '@andon/workflow';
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

/** The agent that a workflow's node of this role gets, or the one of that name. */
export function chooseAgent(library: Library, role: Role, name?: string): StaffedAgent {
  const found = findAgent(library, role, name);
  if ('agent' in found) return found.agent;
  const fitting = [...library.agents.values()].filter(({ agentType }) => agentType === role).map((agent) => agent.name);
  if (name !== undefined && fitting.includes(name)) throw badArguments(`The call ${found.cause}`);
  const cause = name ? `There is no ${role} agent "${name}".` : `${role} has no default agent.`;
  const remedy =
    fitting.length > 0
      ? `Give --agent one of: ${fitting.join(', ')}.`
      : `Add one as agents/NAME/agent.md in your library, with agentType: ${role}.`;
  throw badArguments(`${cause} ${remedy}`);
}
