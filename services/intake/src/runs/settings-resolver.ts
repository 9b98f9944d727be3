import type { ServiceOptions } from '@andon/bus';
import { Commits } from '@andon/git';
import type { FullConfig } from '@andon/library';
import type { FixedAgent, Match, RunRequest, RunSettings } from '@andon/run';
import { badConfiguration, ConfigFile, unusable } from '@andon/run-requests';
import { checkSandbox } from '@andon/sandbox';
import { Secrets } from '@andon/secrets';
import { Credentials, SERVICE_OPTIONS } from '@andon/service';
import { projectReviewSettings, reviewSettings } from '@andon/settings';
import { Texts } from '@andon/store';
import { Inject, Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AgentSelector, reasonOf, type SelectedAgent, type SelectionRequest } from './agent-selector';
import { refuseMisreadGlobs, type Globs } from './glob-check';

interface Choices extends SelectionRequest {
  overrides?: SelectionRequest['overrides'] & { runCostUsd?: number };
  project: string | null;
  allowProtected: readonly string[];
  /** Of a run that is retried. It keeps its workflow, and so the reason for it. */
  match?: Match;
  /** Of a run that is retried or repaired. */
  earlier?: Globs;
}

/** Reads the operator's files as they are now and makes a run's settings of them. Whatever is wrong is refused here, before any spend. */
@Injectable()
export class SettingsResolver {
  constructor(
    @Inject(SERVICE_OPTIONS) private readonly options: ServiceOptions,
    private readonly commits: Commits,
    private readonly config: ConfigFile,
    private readonly credentials: Credentials,
    private readonly secrets: Secrets,
    private readonly selector: AgentSelector,
    private readonly texts: Texts,
  ) {}

  async resolve(choices: Choices): Promise<Pick<RunRequest, 'workflow' | 'settings'>> {
    // First, because reading the stored credentials makes them known as secrets.
    const env = await this.credentials.environment();
    this.refuseCredentials(
      choices.projectFile,
      "andon.yaml holds a credential from Andon's environment. Take it out, and name its variable under `sandbox.registries` or `sandbox.env` in config.yaml.",
    );
    const config = await this.config.read();
    const project = choices.project === null ? undefined : projectOf(config, choices.project);
    const allowProtected = [...new Set([...(project?.allowProtected ?? []), ...choices.allowProtected])];

    const [{ match, graph, executor, agents, ciIncludes }, sandbox] = await Promise.all([
      this.selector.select(choices, config, env),
      this.options.hostsSteps === false ? undefined : checkSandbox(),
    ]);
    if (sandbox?.ok === false) throw unusable('sandbox_unavailable', sandbox.message);
    if (!executor.ok) throw unusable('executor_unavailable', executor.message);

    await refuseMisreadGlobs({ project: choices.projectFile, allowProtected }, choices.earlier, () =>
      this.commits.listFiles(choices.source),
    );

    const put = this.storing();
    const stored = await Promise.all(
      agents.map(async (each) => [each.node, await storeAgent(each, executor.name, put)] as const),
    );
    const used = new Set([executor.name, ...stored.map(([, agent]) => agent.executor)]);
    const executors = Object.fromEntries(Object.entries(config.executors).filter(([name]) => used.has(name)));
    this.refuseCredentials(
      executors,
      '`executors` in config.yaml holds a credential. Take it out, and name its variable as keyEnv.',
    );
    const { overrides } = choices;
    const runCostUsd = Math.min(config.limits.runCostUsd, overrides?.runCostUsd ?? Infinity);
    const settings: RunSettings = {
      executor: executor.name,
      executors,
      prices: config.prices,
      limits: { ...config.limits, runCostUsd },
      sandbox: config.sandbox,
      ...z.object(reviewSettings).parse(config),
      review: project && z.object(projectReviewSettings).parse(project),
      project: choices.projectFile,
      allowProtected,
      ciIncludes: ciIncludes.length > 0 ? ciIncludes : undefined,
      overrides: overrides && { ...overrides, runCostUsd: overrides.runCostUsd ?? null },
      match: { ...match, workflow: choices.match?.workflow ?? match.workflow },
      agents: Object.fromEntries(stored),
    };
    return { workflow: { name: match.workflow.name, graph }, settings };
  }

  /** Settings go into an event, which can never be cleared. */
  private refuseCredentials(settings: object, message: string): void {
    const text = JSON.stringify(settings);
    if (this.secrets.clearKnown(text) !== text) throw badConfiguration(message);
  }

  /** Several agents get the same skill, which is then stored once. */
  private storing(): (text: string) => Promise<string> {
    const hashes = new Map<string, Promise<string>>();
    return (text) => {
      const hash = hashes.get(text) ?? this.texts.put(text);
      hashes.set(text, hash);
      return hash;
    };
  }
}

async function storeAgent(
  selected: SelectedAgent,
  runExecutor: string,
  put: (text: string) => Promise<string>,
): Promise<FixedAgent> {
  const { agent, assignment } = selected;
  if (!assignment.ok) throw unusable(assignment.code, assignment.message);
  const { name, effort, tools, library } = agent;
  return {
    ...{ name, model: assignment.model, effort, tools, library, reason: reasonOf(selected) },
    executor: assignment.executor === runExecutor ? undefined : assignment.executor,
    brief: await put(agent.brief),
    skills: await Promise.all(agent.skills.map(async (skill) => ({ ...skill, text: await put(skill.text) }))),
  };
}

function projectOf({ projects }: FullConfig, name: string): FullConfig['projects'][string] {
  const project = new Map(Object.entries(projects)).get(name);
  if (project) return project;
  throw badConfiguration(`config.yaml has no project named "${name}". Add it under \`projects\`.`);
}
