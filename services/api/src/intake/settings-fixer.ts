import { homeOf } from '@andon/home';
import { loadConfig } from '@andon/library';
import type { FixedAgent, Match, RunRequest, RunSettings } from '@andon/run';
import { badConfiguration, RequestRefusal, valid } from '@andon/run-requests';
import { checkSandbox } from '@andon/sandbox';
import { Secrets } from '@andon/secrets';
import { projectReviewSettings, reviewSettings, type Config } from '@andon/settings';
import { Texts } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import { Inject, Injectable } from '@nestjs/common';
import { z } from 'zod';
import { StoredCredentials } from '../access/stored-credentials';
import { refuseMisreadGlobs, type Globs } from './glob-check';
import { reasonOf, Staffing, type Staff, type Wishes } from './staffing';
import { OPTIONS, type ApiOptions } from '../options';

export interface Choices extends Wishes {
  overrides?: Wishes['overrides'] & { runCostUsd?: number };
  project: string | null;
  allowProtected: readonly string[];
  /** Of a run that is retried. It keeps its workflow, and so the reason for it. */
  match?: Match;
  /** Of a run that is retried or repaired. */
  earlier?: Globs;
}

/** Reads the operator's files as they are now and fixes them for a run. Whatever is wrong is refused here, before any spend. */
@Injectable()
export class SettingsFixer {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly credentials: StoredCredentials,
    private readonly secrets: Secrets,
    private readonly staffing: Staffing,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async fix(choices: Choices): Promise<Pick<RunRequest, 'workflow' | 'settings'>> {
    // First, because reading the stored credentials makes them known as secrets.
    const env = await this.credentials.environment();
    this.refuseCredentials(
      choices.projectFile,
      "andon.yaml holds a credential from Andon's environment. Take it out, and name its variable under `sandbox.registries` or `sandbox.env` in config.yaml.",
    );
    const config = valid(await loadConfig(homeOf(this.options.env)));
    const allowProtected = [...new Set([...exemptionsOf(config, choices.project), ...choices.allowProtected])];

    const [{ match, graph, executor, agents, ciIncludes }, sandbox] = await Promise.all([
      this.staffing.staff(choices, config, env),
      this.options.hostsSteps === false ? undefined : checkSandbox(),
    ]);
    if (sandbox?.ok === false) throw new RequestRefusal('unusable', 'sandbox_unavailable', sandbox.message);
    if (!executor.ok) throw new RequestRefusal('unusable', 'executor_unavailable', executor.message);

    await refuseMisreadGlobs({ project: choices.projectFile, allowProtected }, choices.earlier, () =>
      this.workspaces.listFiles(choices.source),
    );

    const put = this.storing();
    const fixed = await Promise.all(
      agents.map(async (each) => [each.node, await fixAgent(each, executor.name, put)] as const),
    );
    const used = new Set([executor.name, ...fixed.map(([, agent]) => agent.executor)]);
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
      review: z
        .object(projectReviewSettings)
        .optional()
        .parse(config.projects[choices.project ?? '']),
      project: choices.projectFile,
      allowProtected,
      ciIncludes: ciIncludes.length > 0 ? ciIncludes : undefined,
      overrides: overrides && { ...overrides, runCostUsd: overrides.runCostUsd ?? null },
      match: { ...match, workflow: choices.match?.workflow ?? match.workflow },
      agents: Object.fromEntries(fixed),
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

async function fixAgent(
  staffed: Staff['agents'][number],
  runExecutor: string,
  put: (text: string) => Promise<string>,
): Promise<FixedAgent> {
  const { agent, placement } = staffed;
  if (!placement.ok) throw new RequestRefusal('unusable', placement.code, placement.message);
  const { name, effort, tools, library } = agent;
  return {
    ...{ name, model: placement.model, effort, tools, library, reason: reasonOf(staffed) },
    executor: placement.executor === runExecutor ? undefined : placement.executor,
    brief: await put(agent.brief),
    skills: await Promise.all(agent.skills.map(async (skill) => ({ ...skill, text: await put(skill.text) }))),
  };
}

function exemptionsOf(config: Config, name: string | null): string[] {
  if (name === null) return [];
  const project = new Map(Object.entries(config.projects)).get(name);
  if (project) return project.allowProtected;
  throw badConfiguration(`config.yaml has no project named "${name}". Add it under \`projects\`.`);
}
