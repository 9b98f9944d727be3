import { detectCommands, detectUiPaths } from '@andon/ecosystems';
import { checkVerifyCommands } from '@andon/guards';
import type { Commands, Reason, Run } from '@andon/run';
import { commandLine } from '@andon/settings';
import { describeCommands, extractGuidance, stopped, type Job, type Outcome } from '@andon/step';
import { Texts } from '@andon/store';
import { SetupFailedError, Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';

/** Opens every run, before any model is asked: finds the commands, and runs setup. */
@Injectable()
export class Preparation {
  constructor(
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    job.report('fetching the base');
    const { tooMany, ...commands } = await this.commandsOf(job.run);
    const verify = commands.verify.map(commandLine);
    const refusal = job.guard(checkVerifyCommands(verify)) ?? (await this.missingGuidance(job.run));
    if (refusal) return stopped({ ...refusal, message: [refusal.message, tooMany].filter(Boolean).join(' ') });

    job.report(`setup: ${commands.setup.map(commandLine).join(' && ') || 'none'}`);
    const environment = job.environment(commands.setup);
    const setup = await this.workspaces.setUp(environment, job.signal);
    if (!setup.ok) throw new SetupFailedError(setup);

    job.trace.log = await this.texts.put(describeCommands(setup.commands));
    const report = await this.texts.putReport({
      summary: commands.setup.length > 0 ? 'Setup passed.' : 'There is no setup.',
    });
    return { outcome: 'passed', commands, report };
  }

  private async commandsOf({ source, settings }: Run): Promise<Commands & { tooMany?: string }> {
    const { setup, verify, ui } = settings.project;
    const repository = {
      files: await this.workspaces.listFiles(source),
      read: (path: string) => this.workspaces.readFile(source, path),
    };
    const found = ui?.paths ? [] : await detectUiPaths(repository);
    const uiPaths = found.length > 0 ? found : undefined;
    if (setup && verify) return { setup, verify, uiPaths };
    const detected = await detectCommands(repository);
    return { setup: setup ?? detected.setup, verify: verify ?? detected.verify, uiPaths, tooMany: detected.tooMany };
  }

  private async missingGuidance({ source, settings }: Run): Promise<Reason | undefined> {
    const { guidance } = settings.project;
    if (!guidance) return undefined;
    const markdown = await this.workspaces.readFile(source, guidance.file);
    const extracted = extractGuidance(markdown ?? '', guidance.sections);
    if ('text' in extracted) return undefined;
    const lack =
      markdown === undefined
        ? 'is not in the base commit'
        : `has no heading "${extracted.missing.join('", "')}" in the base commit`;
    return { code: 'environment_fault', message: `andon.yaml names ${guidance.file} as guidance, which ${lack}.` };
  }
}
