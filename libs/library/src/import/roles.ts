import { quote } from '@andon/settings';
import { isReviewer, type Role } from '@andon/workflow';
import { mayImportAssign } from '../review-rules';
import { isOperatorOwned } from '../layer';
import { agentPath } from '../library';
import type { Manifest } from '../manifest';
import { DEFAULT_AGENTS, findAgent } from '../find-agent';
import type { ImportedAgent } from './agents';
import type { Context } from './builder';

type Roles = Pick<Manifest, 'agents' | 'reviews'>;

/** Where each agent works. Warp has no manifest for this, so there the agents' types decide. */
export function assignRoles(context: Context, imported: ImportedAgent[], asked: Roles): Roles {
  const { builder, isWarp, agentNames } = context;
  const installed = (name: string): string => agentNames.get(name) ?? name;
  const agents: Roles['agents'] = {};
  const reviews = asked.reviews.map(installed);
  for (const [role, name] of Object.entries(asked.agents) as [Role, string][]) {
    if (mayImportAssign(role)) agents[role] = installed(name);
    else builder.leftOut('library.yaml', `agents.${role}: no import replaces that role's agent.`);
  }

  // With several of a role, the one that has the role's usual name comes first.
  const isUsual = ({ name, role }: ImportedAgent): number => Number(name === DEFAULT_AGENTS[role]);
  for (const agent of imported.toSorted((a, b) => isUsual(b) - isUsual(a))) {
    const { name, role } = agent;
    const isAdded = isWarp ? isReviewer(role) && role !== 'CUSTOM' : role === 'SECURITY';
    if (isAdded && !reviews.includes(name)) reviews.push(name);
    if (isWarp && !isReviewer(role)) agents[role] ??= name;
    builder.used(agent.file, useOf(context, agent, { agents, reviews }));
  }
  return { agents, reviews };
}

function useOf({ others }: Context, { name, role }: ImportedAgent, { agents, reviews }: Roles): string {
  if (reviews.includes(name))
    return `${name} reviews every change before the gate, in addition to the workflow's reviews.`;
  const chosen = agents[role] ?? DEFAULT_AGENTS[role];
  if (chosen !== name) {
    const kind = isReviewer(role) ? `a ${role} reviewer, which cannot write` : `a further ${role} agent`;
    return `${name} is ${kind}. It runs only where a workflow's node names it.`;
  }
  const before = findAgent(others, role);
  if ('cause' in before) return `${name} is the ${role} agent.`;
  const definition = others.definitions.get(agentPath(before.agent.name));
  return definition && isOperatorOwned(definition)
    ? `${name} is installed as a ${role} agent, but your own ${quote(before.agent.name)} takes precedence.`
    : `${name} is the ${role} agent, in place of that of the library ${before.agent.library}.`;
}
