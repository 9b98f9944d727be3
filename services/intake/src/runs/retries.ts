import { overridesOf, type Run } from '@andon/run';
import { badConfiguration, ConfigFile, Runs, type Sender } from '@andon/run-requests';
import type { TextFile } from '@andon/settings';
import { repositoriesOf, targetOf } from '@andon/ticket-sources';
import { Injectable } from '@nestjs/common';
import { capped, projectFileOf } from './project-file';
import { SettingsResolver } from './settings-resolver';

interface Retry {
  /** Null when there is none, and unset to keep the run's own. */
  projectFile?: TextFile | null;
  allowProtected?: readonly string[];
  overrides?: { runCostUsd?: number };
  halt?: number;
}

/** Reads a stopped run's settings again, and lets it go on. */
@Injectable()
export class Retries {
  constructor(
    private readonly config: ConfigFile,
    private readonly resolver: SettingsResolver,
    private readonly runs: Runs,
  ) {}

  async retry(
    run: Run,
    { projectFile, allowProtected = [], overrides, halt }: Retry,
    { actor, repeatable }: Sender,
  ): Promise<Run> {
    const runCostUsd = overrides?.runCostUsd;
    const kept = overridesOf(run.settings);
    // A repair has the cap of the schedule that opened its pull request.
    const { origin } = run.repair ? await this.runs.find(run.repair.of) : run;
    const { settings } = await this.resolver.resolve({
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
      throw badConfiguration(message);
    }
    // A retry can end a run's delivery or follow a changed URL, and never makes a run deliver that was not meant to.
    const config = await this.config.read();
    const [listed] = run.project && run.target ? repositoriesOf(config, run.project, run.target.name) : [];
    const target = targetOf(config, listed, run.target?.baseBranch);
    const address = await this.runs.addressOf(run, halt, repeatable);
    return this.runs.send(run.id, { type: 'retry', settings, target, ...address }, actor);
  }
}
