import { type Choice, chooseExecutor, placeAgent, withModel } from '@andon/agent/choose';
import { Refusal } from '@andon/home';
import { detectTraits, matchLibraries, type StaffedAgent, type Tree } from '@andon/library';
import { grantTools } from '@andon/workflow';
import { note } from '../terminal/output';
import { chooseAgent } from './choose-agent';
import { AGENT_EXIT, badArguments } from './exit-codes';
import type { AgentRequest } from './request';

const cannotStart = (message: string): Refusal => new Refusal('executor_unavailable', message, AGENT_EXIT.cannotStart);

/** The agent that a run on this repository would get, with its executor and its model's full name. */
export async function staffCall(
  { config, library: installed, role, choice }: AgentRequest,
  tree: Tree,
  env: NodeJS.ProcessEnv,
): Promise<{ agent: StaffedAgent; executor: string }> {
  const { library } = matchLibraries(installed, await detectTraits(tree));
  const found = chooseAgent(library, role, choice.agent);
  const agent = withModel(
    choice.executor ? { ...found, executor: choice.executor, prefers: undefined } : found,
    choice.model,
  );

  const choose = (name: string): Promise<Choice> => chooseExecutor(name, env, config);
  const executor = await choose(agent.executor ?? config.executor);
  if (!executor.ok) throw cannotStart(executor.message);
  const placed = await placeAgent(agent, grantTools(role, agent.tools), { config, choose, runExecutor: executor.name });
  if (!placed.ok)
    throw placed.code === 'executor_unavailable' ? cannotStart(placed.message) : badArguments(placed.message);
  if (placed.note) note(`Note on ${agent.name}: ${placed.note}`);
  return { agent: { ...agent, model: placed.model }, executor: placed.executor };
}
