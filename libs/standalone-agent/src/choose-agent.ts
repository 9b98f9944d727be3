import { type Choice, chooseExecutor, assignExecutor, withModel } from '@andon/agent/executors';
import { detectTraits, type Repository } from '@andon/ecosystems';
import { Refusal } from '@andon/home';
import { findAgent, type Library, matchLibraries, type ResolvedAgent } from '@andon/library';
import type { Config } from '@andon/settings';
import { grantTools, type Role } from '@andon/workflow';
import { AGENT_EXIT, badArguments } from './exit-codes';

export interface AgentChoice {
  config: Config;
  library: Library;
  env: NodeJS.ProcessEnv;
  role: Role;
  options: { agent?: string; model?: string; executor?: string };
  note: (text: string) => void;
}

const cannotStart = (message: string): Refusal => new Refusal('executor_unavailable', message, AGENT_EXIT.cannotStart);

/** The agent that a workflow's node of this role gets, or the one of that name. */
export function chooseAgent(library: Library, role: Role, name?: string): ResolvedAgent {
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

/** The agent that a run on this repository would get, with its executor and its model's full name. */
export async function resolveAgent(
  choice: AgentChoice,
  tree: Repository,
): Promise<ResolvedAgent & { executor: string }> {
  const { config, env, role, options, note } = choice;
  const found = chooseAgent(matchLibraries(choice.library, await detectTraits(tree)).library, role, options.agent);
  const override = options.executor && { executor: options.executor, prefers: undefined };
  const agent = withModel({ ...found, ...override }, options.model);

  const choose = (name: string): Promise<Choice> => chooseExecutor(name, env, config);
  const executor = await choose(agent.executor ?? config.executor);
  if (!executor.ok) throw cannotStart(executor.message);
  const placed = await assignExecutor(agent, grantTools(role, agent.tools), {
    config,
    choose,
    runExecutor: executor.name,
  });
  if (!placed.ok) throw (placed.code === 'executor_unavailable' ? cannotStart : badArguments)(placed.message);
  if (placed.note) note(`Note on ${agent.name}: ${placed.note}`);
  return { ...agent, model: placed.model, executor: placed.executor };
}
