import type { Config } from '@andon/settings';
import type { AgentDefinition, ToolName } from '@andon/workflow';
import type { Choice } from './choose';
import { cannotEnforce, findExecutor, modelFor } from './lookup';

export type Assignment =
  | { ok: true; executor: string; model: string; note?: string }
  | { ok: false; code: 'executor_unavailable' | 'bad_configuration'; message: string };

export interface AssignOptions {
  config: Config;
  runExecutor: string;
  /** `isNeeded` is false for an executor that an agent only prefers. */
  choose: (name: string, isNeeded: boolean) => Promise<Choice>;
}

async function executorOf(
  agent: AgentDefinition,
  tools: readonly ToolName[],
  options: AssignOptions,
): Promise<Assignment> {
  const { config, runExecutor, choose } = options;
  const { name, executor, prefers, model } = agent;
  if (executor !== undefined && executor !== 'auto' && executor !== runExecutor) {
    const choice = await choose(executor, true);
    if (choice.ok) return { ok: true, executor, model };
    const message = `The agent "${name}" asks for ${executor}. ${choice.message}`;
    return { ok: false, code: 'executor_unavailable', message };
  }
  if (!prefers) return { ok: true, executor: runExecutor, model };
  const vendorOf = (named: string): string => findExecutor(named, config.executors)?.adapter.equivalent ?? named;
  if (vendorOf(prefers.executor) === vendorOf(runExecutor))
    return { ok: true, executor: runExecutor, model: prefers.model };
  for (const candidate of new Set([prefers.executor, vendorOf(prefers.executor)])) {
    const fits = !cannotEnforce(candidate, config.executors, agent.agentType, tools);
    if (fits && candidate !== 'auto' && (await choose(candidate, false)).ok)
      return { ok: true, executor: candidate, model: prefers.model };
  }
  const note = `It prefers ${prefers.executor}, which is not available for it, so it runs on ${runExecutor}.`;
  return { ok: true, executor: runExecutor, model, note };
}

/** The executor and model of an agent that holds `tools`, or why it may not run. */
export async function assignExecutor(
  agent: AgentDefinition,
  tools: readonly ToolName[],
  options: AssignOptions,
): Promise<Assignment> {
  const { config } = options;
  const assigned = await executorOf(agent, tools, options);
  if (!assigned.ok) return assigned;
  const unenforced = cannotEnforce(assigned.executor, config.executors, agent.agentType, tools);
  if (unenforced) return { ok: false, code: 'executor_unavailable', message: unenforced };
  const model = modelFor(config, assigned.executor, assigned.model);
  if (config.allowedModels.length === 0 || config.allowedModels.includes(model)) return { ...assigned, model };
  const message = `The agent "${agent.name}" asks for ${model}, which is not in allowedModels. Allow it, or change \`models\` in config.yaml.`;
  return { ok: false, code: 'bad_configuration', message };
}

/** The agent with another model, whichever executor it gets. */
export const withModel = <Agent extends AgentDefinition>(agent: Agent, model?: string): Agent =>
  model === undefined ? agent : { ...agent, model, prefers: agent.prefers && { ...agent.prefers, model } };
