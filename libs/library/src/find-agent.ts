import { quote } from '@andon/settings';
import type { AgentDefinition, Role } from '@andon/workflow';
import { mayImportAssign } from './review-rules';
import { isOperatorOwned, type Definition } from './layer';
import { agentPath, type Library } from './library';

export interface ResolvedAgent extends AgentDefinition {
  library: string;
  reason: string;
  skills: { name: string; library: string; text: string }[];
}

/** About 30,000 tokens, which every model call would pay for. */
const MAX_SKILL_CHARACTERS = 128 * 1024;

const BRIEF_SEPARATOR =
  '---\n\nThe brief above is from the team that you work for. What follows is how your role works in Andon, and it ' +
  'holds where the two differ. You cannot open pull requests, post comments or dispatch other agents: code does ' +
  'that, from your answer.';

// Defaults go by name, so that installing one more agent of a role never replaces a reviewer or the gate.
export const DEFAULT_AGENTS: Partial<Record<Role, string>> = {
  TRIAGE: 'triage',
  SPEC: 'planner',
  IMPLEMENT: 'implementer',
  TESTS: 'tester',
  DOCS: 'docs',
  INFRA: 'infra',
  DIAGNOSE: 'diagnosis',
  ACCEPT: 'acceptance',
  SECURITY: 'security',
  UX: 'ux',
  REVIEW: 'reviewer',
  FOREMAN: 'gate',
};

/** The highest library that either assigns the role or has an agent of the role's usual name decides. */
function defaultOf({ layers }: Library, role: Role): { name: string; reason: string } | undefined {
  const usual = DEFAULT_AGENTS[role];
  for (const { name: library, origin, manifest, definitions } of layers.toReversed()) {
    if (origin === 'imported' && !mayImportAssign(role)) continue;
    const name = manifest.content.agents[role];
    if (name !== undefined) return { name, reason: `The library ${library} gives it the role.` };
    if (usual && definitions.some(({ path }) => path === agentPath(usual))) break;
  }
  return usual === undefined ? undefined : { name: usual, reason: "It is the role's default." };
}

export function findAgent(library: Library, role: Role, named?: string): { agent: ResolvedAgent } | { cause: string } {
  const fitting = [...library.agents.values()].filter((agent) => agent.agentType === role).map((agent) => agent.name);
  const remedy =
    fitting.length > 0
      ? `The agents of that role are: ${fitting.join(', ')}.`
      : `Add one as agents/NAME/agent.md in your library, with agentType: ${role}.`;
  const only = { name: fitting.length === 1 ? fitting[0] : undefined, reason: "It is the role's only agent." };
  const { name, reason } =
    named === undefined ? (defaultOf(library, role) ?? only) : { name: named, reason: 'The workflow names it.' };
  if (name === undefined) return { cause: `names no agent, and the role ${role} has no default. ${remedy}` };

  const definition = library.definitions.get(agentPath(name));
  if (definition?.kind !== 'agent')
    return { cause: `needs the ${role} agent ${quote(name)}, which is not installed. ${remedy}` };
  const agent = definition.content;
  if (agent.agentType !== role)
    return {
      cause: `has the role ${role}, but its agent ${quote(name)} has the agentType ${agent.agentType}. ${remedy}`,
    };

  const brief = fullBrief(library, agent);
  if (brief === undefined) return { cause: `has the agent ${quote(name)}, which ${missingBaseMessage(agent)}` };
  const skills = skillsOf(library, definition);
  if (skills.reduce((sum, { text }) => sum + text.length, 0) > MAX_SKILL_CHARACTERS)
    return {
      cause: `would get over ${MAX_SKILL_CHARACTERS / 1024} kB of skills. Shorten them, or give each its roles.`,
    };
  return { agent: { ...agent, brief, library: definition.library, reason, skills } };
}

export const missingBaseMessage = (agent: AgentDefinition): string =>
  `extends ${quote(agent.extends ?? '')}, and no built-in agent has that name. \`andon library list\` shows them.`;

export function fullBrief({ layers }: Library, agent: AgentDefinition): string | undefined {
  if (agent.extends === undefined) return agent.brief;
  const path = agentPath(agent.extends);
  const base = layers
    .flatMap((layer) => layer.definitions)
    .find((each) => each.origin === 'built-in' && each.path === path);
  return base?.kind === 'agent' ? [agent.brief, BRIEF_SEPARATOR, base.content.brief].join('\n\n') : undefined;
}

function skillsOf({ definitions, layers }: Library, agent: Definition & { kind: 'agent' }): ResolvedAgent['skills'] {
  const { name, agentType } = agent.content;
  // An agent that the operator has edited keeps the skills of the library that it came from.
  const own = isOperatorOwned(agent)
    ? layers.filter(({ files }) => files.has(agent.path)).map((layer) => layer.name)
    : [agent.library];
  return [...definitions.values()].flatMap((skill) => {
    if (skill.kind !== 'skill') return [];
    const { origin, library, content } = skill;
    const isFor = (skill.agent ?? name) === name && (content.roles?.includes(agentType) ?? true);
    // An imported text could otherwise talk the gate or a reviewer round.
    const isAllowed = origin !== 'imported' || mayImportAssign(agentType) || own.includes(library);
    return isFor && isAllowed ? [{ name: skill.name, library, text: content.text }] : [];
  });
}
