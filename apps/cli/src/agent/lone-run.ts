import { detectCommands } from '@andon/detect';
import type { StaffedAgent, Tree } from '@andon/library';
import { type Commands, evolve, type Run, type RunRequest, type Source } from '@andon/run';
import type { Texts } from '@andon/store';
import { grantTools } from '@andon/workflow';
import { randomBytes } from 'node:crypto';
import { graphOf, NODE } from './choose-agent';
import type { AgentRequest } from './request';

interface Parts {
  agent: StaffedAgent;
  executor: string;
  source: Source;
  texts: Texts;
  tree: Tree;
}

async function commandsOf({ project }: AgentRequest, { agent, tree }: Parts): Promise<Commands> {
  const detected = await detectCommands(tree);
  // Without a shell, nothing that setup installs could be run.
  const hasShell = grantTools(agent.agentType, agent.tools).includes('run_command');
  return { setup: hasShell ? (project.setup ?? detected.setup) : [], verify: project.verify ?? detected.verify };
}

/** A run that is never recorded, with one step that is already claimed. It lets the services' own code ask the agent. */
export async function loneRun(request: AgentRequest, parts: Parts): Promise<Run> {
  const { config, project, prompt } = request;
  const { name, agentType: role, model, effort, tools, brief } = parts.agent;
  const { executor, source, texts } = parts;
  const { prices, limits, sandbox, executors } = config;
  const id = `run-${randomBytes(5).toString('hex')}`;
  const skills = await Promise.all(
    parts.agent.skills.map(async (skill) => ({ ...skill, text: await texts.put(skill.text) })),
  );
  const agents = { [NODE]: { name, model, effort, tools, skills, brief: await texts.put(brief) } };
  const data: RunRequest = {
    ...{ id, source, ticket: await texts.put(prompt), ref: null, project: null, branch: `andon/${id}` },
    workflow: { name: NODE, graph: graphOf(role) },
    settings: { executor, executors, prices, limits, sandbox, project, allowProtected: [], agents },
  };
  const at = new Date().toISOString();
  const allowanceMicroUsd = Math.round(Math.min(limits.runCostUsd, limits.dayCostUsd) * 1e6);

  let run = evolve(undefined, { type: 'run.requested', at, data });
  run = evolve(run, { type: 'step.requested', at, data: { step: 1, node: NODE, attempt: 1, service: 'coder' } });
  run = evolve(run, { type: 'step.started', at, data: { step: 1, token: 1, worker: 'cli', allowanceMicroUsd } });
  return { ...run, commands: await commandsOf(request, parts) };
}
