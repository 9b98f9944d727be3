import {
  assignExecutor,
  type Assignment,
  BUILT_IN_EXECUTORS,
  type Choice,
  chooseExecutor,
  withModel,
} from '@andon/agent/executors';
import { log } from '@andon/bus';
import { chooseWorkflow, matchLibraries, resolveWorkflow } from '@andon/library';
import type { StaffedAgent } from '@andon/library';
import type { Overrides } from '@andon/protocol';
import type { Match, Source } from '@andon/run';
import { Libraries, RequestRefusal, valid } from '@andon/run-requests';
import type { Config, ProjectFile, TextFile } from '@andon/settings';
import { grantTools, type Graph } from '@andon/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { OPTIONS, type ApiOptions } from '../options';
import { RepositoryTraits, type BaseTraits } from './repository-traits';

export interface Wishes {
  source: Source;
  projectFile: ProjectFile;
  /** Unset when the run names none. */
  workflow?: string | TextFile;
  overrides?: Overrides;
}

export interface Staff {
  match: Match;
  graph: Graph;
  executor: Choice;
  /** In the order of their nodes. */
  agents: { node: string; agent: StaffedAgent; placement: Assignment }[];
  ciIncludes: string[];
}

/** Who would work on a repository, and with what. Starting a run and explaining one both ask here. */
@Injectable()
export class Staffing {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly libraries: Libraries,
    private readonly traits: RepositoryTraits,
  ) {}

  async staff(wishes: Wishes, config: Config, env: NodeJS.ProcessEnv): Promise<Staff> {
    const choices = new Map<string, Promise<Choice>>();
    const choose = async (name: string, isNeeded: boolean): Promise<Choice> => {
      const choice = choices.get(name) ?? chooseExecutor(name, env, config);
      choices.set(name, choice);
      return this.onAnyHost(await choice, name, isNeeded, config);
    };
    const installed = await this.libraries.current();
    const [{ ciIncludes, ...traits }, executor] = await Promise.all([
      this.traitsOf(wishes.source),
      choose(config.executor, true),
    ]);
    const { library, ...found } = matchLibraries(installed, traits);
    const workflow = chooseWorkflow(library, wishes.workflow, wishes.projectFile.workflow);
    const resolved = valid(
      resolveWorkflow(library, typeof wishes.workflow === 'object' ? wishes.workflow : workflow.name),
    );

    const placing = { config, choose, runExecutor: executor.ok ? executor.name : config.executor };
    const agents: Staff['agents'] = [];
    for (const node of resolved.graph.nodes) {
      const staffed = resolved.agents[node.id];
      if (!staffed) continue;
      const agent = overridden(staffed, wishes.overrides);
      const tools = grantTools(agent.agentType, agent.tools, node.kind === 'agent' ? node.tools : undefined);
      agents.push({ node: node.id, agent, placement: await assignExecutor(agent, tools, placing) });
    }
    return { match: { ...found, workflow }, graph: resolved.graph, executor, agents, ciIncludes };
  }

  /** Apart from the step services, the API cannot see their programs and keys, and goes by what the operator wrote. */
  private onAnyHost(choice: Choice, name: string, isNeeded: boolean, { executors }: Config): Choice {
    if (choice.ok || this.options.hostsSteps !== false) return choice;
    if (name === 'auto') return { ok: true, name: 'anthropic' };
    return Object.hasOwn(executors, name) || (isNeeded && BUILT_IN_EXECUTORS.includes(name))
      ? { ok: true, name }
      : choice;
  }

  private async traitsOf(source: Source): Promise<BaseTraits> {
    try {
      return await this.traits.of(source);
    } catch (err) {
      log.warn({ err }, 'The base commit could not be read');
      const message =
        "The base commit could not be read, so it is not known which libraries apply. The API's log has the cause.";
      throw new RequestRefusal('unusable', 'bad_repository', message);
    }
  }
}

function overridden(agent: StaffedAgent, { model, effort, roles }: Overrides = {}): StaffedAgent {
  if (roles && !roles.includes(agent.agentType)) return agent;
  return { ...withModel(agent, model), effort: effort ?? agent.effort };
}

export const reasonOf = ({ agent, placement }: Staff['agents'][number]): string =>
  [agent.reason, placement.ok && placement.note].filter(Boolean).join(' ');
