import { chooseExecutor } from '@andon/agent/choose';
import { homeOf } from '@andon/home';
import { loadConfig, loadLibrary, resolveWorkflow } from '@andon/library';
import type { Overrides } from '@andon/protocol';
import type { FixedAgent, RunRequest, RunSettings, Source } from '@andon/run';
import { checkSandbox } from '@andon/sandbox';
import { Secrets } from '@andon/secrets';
import { projectReviewSettings, reviewSettings, type Config, type ProjectFile, type TextFile } from '@andon/settings';
import { Texts } from '@andon/store';
import type { AgentDefinition } from '@andon/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { z } from 'zod';
import { StoredCredentials } from './access/stored-credentials';
import { ApiError, valid } from './api-error';
import { OPTIONS, type ApiOptions } from './options';

export interface Choices {
  source: Source;
  projectFile: ProjectFile;
  /** Unset when the run names none. */
  workflow?: string | TextFile;
  project: string | null;
  allowProtected: readonly string[];
  overrides?: Overrides;
}

/** Reads the operator's files as they are now and fixes them for a run. Whatever is wrong is refused here, before any spend. */
@Injectable()
export class SettingsFixer {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly credentials: StoredCredentials,
    private readonly secrets: Secrets,
    private readonly texts: Texts,
  ) {}

  async fix(choices: Choices): Promise<Pick<RunRequest, 'workflow' | 'settings'>> {
    this.refuseCredentials(choices.projectFile);
    const home = homeOf(this.options.env);
    const config = valid(await loadConfig(home));
    const { name, graph, agents } = valid(
      resolveWorkflow(valid(await loadLibrary(home)), choices.workflow ?? choices.projectFile.workflow),
    );
    const allowProtected = [...new Set([...exemptionsOf(config, choices.project), ...choices.allowProtected])];

    const [executor, sandbox] = await Promise.all([
      chooseExecutor(config.executor, await this.credentials.environment()),
      checkSandbox(),
    ]);
    if (!sandbox.ok) throw new ApiError(422, 'sandbox_unavailable', sandbox.message);
    if (!executor.ok) throw new ApiError(422, 'executor_unavailable', executor.message);

    const fixed = Object.entries(agents).map(
      async ([node, agent]) => [node, await this.fixAgent(overridden(agent, choices.overrides), config)] as const,
    );
    const settings: RunSettings = {
      executor: executor.name,
      prices: config.prices,
      limits: config.limits,
      sandbox: config.sandbox,
      ...z.object(reviewSettings).parse(config),
      review: z
        .object(projectReviewSettings)
        .optional()
        .parse(config.projects[choices.project ?? '']),
      project: choices.projectFile,
      allowProtected,
      overrides: choices.overrides,
      agents: Object.fromEntries(await Promise.all(fixed)),
    };
    return { workflow: { name, graph }, settings };
  }

  /** The file goes into an event, which can never be cleared. */
  private refuseCredentials(projectFile: ProjectFile): void {
    const text = JSON.stringify(projectFile);
    if (this.secrets.clearKnown(text) === text) return;
    const message =
      "andon.yaml holds a credential from Andon's environment. Take it out, and name its variable under `sandbox.registries` or `sandbox.env` in config.yaml.";
    throw new ApiError(422, 'bad_configuration', message);
  }

  private async fixAgent(
    { name, model: named, effort, tools, brief }: AgentDefinition,
    config: Config,
  ): Promise<FixedAgent> {
    const model = new Map(Object.entries(config.models)).get(named) ?? named;
    if (config.allowedModels.length > 0 && !config.allowedModels.includes(model)) {
      const message = `The agent "${name}" asks for ${model}, which is not in allowedModels. Allow it, or change \`models\` in config.yaml.`;
      throw new ApiError(422, 'bad_configuration', message);
    }
    return { name, model, effort, tools, brief: await this.texts.put(brief) };
  }
}

function overridden(agent: AgentDefinition, { model, effort, roles }: Overrides = {}): AgentDefinition {
  if (roles && !roles.includes(agent.agentType)) return agent;
  return { ...agent, model: model ?? agent.model, effort: effort ?? agent.effort };
}

function exemptionsOf(config: Config, name: string | null): string[] {
  if (name === null) return [];
  const project = new Map(Object.entries(config.projects)).get(name);
  if (project) return project.allowProtected;
  throw new ApiError(
    422,
    'bad_configuration',
    `config.yaml has no project named "${name}". Add it under \`projects\`.`,
  );
}
