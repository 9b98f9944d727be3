import { Bus } from '@andon/bus';
import { removeHiddenText, type Cleaned } from '@andon/guards';
import { subjects, type CommandReply, type PersonCommand } from '@andon/protocol';
import { overridesOf, runIdSchema, type HiddenText, type OutsideCommand, type Run } from '@andon/run';
import { parseProjectFile, type ProjectFile, type TextFile } from '@andon/settings';
import { Database, readRun, Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { ApiError, valid } from './api-error';
import type { Repeatable } from './idempotency';
import { Projects } from './intake/projects';
import { engineUnreachable } from './recorder';
import { SettingsFixer } from './settings-fixer';

export const projectFileOf = (file?: TextFile | null): ProjectFile =>
  valid(parseProjectFile(file ?? { name: 'andon.yaml', text: '' }));

/** A schedule's cap on files holds whatever the repository's own file says. */
export function capped(file: ProjectFile, origin: Run['origin']): ProjectFile {
  if (origin?.kind !== 'schedule') return file;
  return { ...file, limits: { ...file.limits, files: Math.min(origin.files, file.limits.files ?? Infinity) } };
}

/** Text is read as Markdown, unless whoever knows how it was shown has cleaned it already. */
export function visiblePart(text: string, removed?: HiddenText): Cleaned {
  // A byte-order mark is how the file was saved, and no part of its text.
  const cleaned = removed ? { ...removed, text } : removeHiddenText(text.replace(/^\uFEFF/, ''));
  if (cleaned.text.trim() !== '') return cleaned;
  const message =
    'The text holds only HTML comments and other text that a page hides. Say what you want in plain words.';
  throw new ApiError(400, 'bad_request', message);
}

export interface Retry {
  /** Null when there is none, and unset to keep the run's own. */
  projectFile?: TextFile | null;
  allowProtected?: readonly string[];
  overrides?: { runCostUsd?: number };
  halt?: number;
}

/** A reply belongs to the stop that its sender saw, however late or often it reaches the engine. */
async function addressOf(
  run: Run,
  given: number | undefined,
  repeatable?: Repeatable,
): Promise<{ halt?: number; requestKey?: string }> {
  const aim = { runId: run.id, halt: given ?? run.halt };
  const { halt } = repeatable && run.stop ? await repeatable.settle(aim) : aim;
  return { halt, requestKey: repeatable?.requestKey };
}

/** What people do to a run, whether through the API, a comment or Slack. */
@Injectable()
export class Runs {
  constructor(
    private readonly bus: Bus,
    private readonly database: Database,
    private readonly fixer: SettingsFixer,
    private readonly projects: Projects,
    private readonly texts: Texts,
  ) {}

  async find(id: string): Promise<Run> {
    const run = runIdSchema.safeParse(id).success ? await readRun(this.database, id) : undefined;
    if (!run) throw new ApiError(404, 'unknown_run', 'There is no such run. `andon runs` lists them.');
    return run;
  }

  async answer(
    run: Run,
    given: { text: string; allow?: boolean; halt?: number; removed?: HiddenText },
    actor: string,
    repeatable?: Repeatable,
  ): Promise<Run> {
    const { text, ...removed } = visiblePart(given.text, given.removed);
    const address = await addressOf(run, given.halt, repeatable);
    return this.send(
      run.id,
      { ...given, ...address, type: 'answer', text: await this.texts.put(text), removed },
      actor,
    );
  }

  async retry(
    run: Run,
    { projectFile, allowProtected = [], overrides, halt }: Retry,
    actor: string,
    repeatable?: Repeatable,
  ): Promise<Run> {
    const runCostUsd = overrides?.runCostUsd;
    const kept = overridesOf(run.settings);
    // A repair has the cap of the schedule that opened its pull request.
    const { origin } = run.repair ? await this.find(run.repair.of) : run;
    const { settings } = await this.fixer.fix({
      source: run.source,
      projectFile: projectFile === undefined ? run.settings.project : capped(projectFileOf(projectFile), origin),
      // The graph stays, because the run's steps name its nodes. Its agents are read again.
      workflow: { name: run.workflow.name, text: `---\n${JSON.stringify(run.workflow.graph)}\n---\n` },
      project: run.project,
      allowProtected: [...run.settings.allowProtected, ...allowProtected],
      overrides: runCostUsd ? { ...kept, runCostUsd } : kept,
      match: run.settings.match,
      earlier: run.settings,
    });
    if (runCostUsd && runCostUsd > settings.limits.runCostUsd) {
      const message = `A run's own cap cannot be above limits.runCostUsd, which is $${settings.limits.runCostUsd}. Raise that in config.yaml first.`;
      throw new ApiError(422, 'bad_configuration', message);
    }
    // A retry can end a run's delivery or follow a changed URL, and never makes a run deliver that was not meant to.
    const target = run.target && (await this.projects.targetOf(run.project, run.target.name, run.target.baseBranch));
    return this.send(run.id, { type: 'retry', settings, target, ...(await addressOf(run, halt, repeatable)) }, actor);
  }

  async send(runId: string, command: OutsideCommand, actor: string): Promise<Run> {
    const message: PersonCommand = { runId, actor, command };
    const { refusal } = await this.bus.ask<CommandReply>(subjects.commands, message).catch(engineUnreachable);
    if (refusal) throw new ApiError(409, refusal.code, refusal.message);
    return this.find(runId);
  }
}
