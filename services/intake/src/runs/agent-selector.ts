import {
  assignExecutor,
  type Assignment,
  BUILT_IN_EXECUTORS,
  type Choice,
  chooseExecutor,
  withModel,
} from '@andon/agent/executors';
import { log, type ServiceOptions } from '@andon/bus';
import { chooseWorkflow, matchLibraries, resolveWorkflow, type ResolvedAgent } from '@andon/library';
import type { ExplainRequest, Explanation, Overrides } from '@andon/protocol';
import type { Match, Source } from '@andon/run';
import { ConfigFile, Libraries, unusable, valid } from '@andon/run-requests';
import { Credentials, SERVICE_OPTIONS } from '@andon/service';
import type { Config, ProjectFile, TextFile } from '@andon/settings';
import { grantTools, type Graph } from '@andon/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { projectFileOf } from './project-file';
import { RepositoryTraits, type BaseTraits } from './repository-traits';

export interface SelectionRequest {
  source: Source;
  projectFile: ProjectFile;
  /** Unset when the run names none. */
  workflow?: string | TextFile;
  overrides?: Overrides;
}

export type SelectedAgent = { node: string; agent: ResolvedAgent; assignment: Assignment };

interface Selection {
  match: Match;
  graph: Graph;
  executor: Choice;
  /** In the order of their nodes. */
  agents: SelectedAgent[];
  ciIncludes: string[];
}

/** Chooses a run's workflow, agents and executors. Starting a run and explaining one both ask here. */
@Injectable()
export class AgentSelector {
  constructor(
    @Inject(SERVICE_OPTIONS) private readonly options: ServiceOptions,
    private readonly config: ConfigFile,
    private readonly credentials: Credentials,
    private readonly libraries: Libraries,
    private readonly traits: RepositoryTraits,
  ) {}

  async select(request: SelectionRequest, config: Config, env: NodeJS.ProcessEnv): Promise<Selection> {
    const choices = new Map<string, Promise<Choice>>();
    const choose = async (name: string, isNeeded: boolean): Promise<Choice> => {
      const choice = choices.get(name) ?? chooseExecutor(name, env, config);
      choices.set(name, choice);
      return this.onAnyHost(await choice, name, isNeeded, config);
    };
    const installed = await this.libraries.current();
    const [{ ciIncludes, ...traits }, executor] = await Promise.all([
      this.traitsOf(request.source),
      choose(config.executor, true),
    ]);
    const { library, ...matched } = matchLibraries(installed, traits);
    const workflow = chooseWorkflow(library, request.workflow, request.projectFile.workflow);
    const resolved = valid(
      resolveWorkflow(library, typeof request.workflow === 'object' ? request.workflow : workflow.name),
    );

    const available = { config, choose, runExecutor: executor.ok ? executor.name : config.executor };
    const agents: SelectedAgent[] = [];
    for (const node of resolved.graph.nodes) {
      const found = resolved.agents[node.id];
      if (!found) continue;
      const agent = overridden(found, request.overrides);
      const tools = grantTools(agent.agentType, agent.tools, node.kind === 'agent' ? node.tools : undefined);
      agents.push({ node: node.id, agent, assignment: await assignExecutor(agent, tools, available) });
    }
    return { match: { ...matched, workflow }, graph: resolved.graph, executor, agents, ciIncludes };
  }

  /** What a run on this base would use, and why. */
  async explain({ projectFile, ...request }: ExplainRequest): Promise<Explanation> {
    const [config, env] = [await this.config.read(), await this.credentials.environment()];
    const { match, executor, agents } = await this.select(
      { ...request, projectFile: projectFileOf(projectFile) },
      config,
      env,
    );
    const [refusal = null] = [executor, ...agents.map(({ assignment }) => assignment)].flatMap((each) =>
      each.ok ? [] : each.message,
    );
    return {
      ...match,
      refusal,
      agents: agents.map((selected) => {
        const { node, agent, assignment } = selected;
        return {
          ...{ node, role: agent.agentType, name: agent.name, library: agent.library, reason: reasonOf(selected) },
          executor: assignment.ok && executor.ok ? assignment.executor : null,
          model: assignment.ok ? assignment.model : agent.model,
          effort: agent.effort ?? null,
          skills: agent.skills.map(({ name }) => name),
        };
      }),
    };
  }

  /** Apart from the step services, intake cannot see their programs and keys, and goes by what the operator wrote. */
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
        "The base commit could not be read, so it is not known which libraries apply. The intake service's log has the cause.";
      throw unusable('bad_repository', message);
    }
  }
}

function overridden(agent: ResolvedAgent, { model, effort, roles }: Overrides = {}): ResolvedAgent {
  if (roles && !roles.includes(agent.agentType)) return agent;
  return { ...withModel(agent, model), effort: effort ?? agent.effort };
}

export const reasonOf = ({ agent, assignment }: SelectedAgent): string =>
  [agent.reason, assignment.ok && assignment.note].filter(Boolean).join(' ');
