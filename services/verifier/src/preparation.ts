import { detectCommands, detectUiPaths } from '@andon/ecosystems';
import { checkVerifyCommands } from '@andon/guards';
import type { Commands, Reason, Run } from '@andon/run';
import { commandLine } from '@andon/settings';
import { causeOf, describeCommands, extractGuidance, stopped, type Job, type Outcome } from '@andon/step';
import { Texts } from '@andon/store';
import { SetupFailedError, Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { allPass, Checks, excerpts, nameFailures, recordsOf, type CheckRun } from './checks';
import { flakinessNotes, tryAgain } from './flakiness';

/** Opens every run, before any model is asked: setup, then the verify commands on the base. */
@Injectable()
export class Preparation {
  constructor(
    private readonly checks: Checks,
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

    const run = (some: readonly string[]): Promise<CheckRun[]> => this.checks.run(job, { commands: some, environment });
    const runAll = async (): Promise<CheckRun[]> => tryAgain(await run(verify), run);
    // A failure may be the machine's, so only a pass is remembered.
    const runs = await this.workspaces.remember(
      environment,
      JSON.stringify([verify, environment.services]),
      runAll,
      allPass,
    );
    job.trace.log = await this.texts.put(describeCommands([...setup.commands, ...runs]));

    const summary = allPass(runs)
      ? 'The base passes its checks.'
      : `The base already fails: ${nameFailures(runs)}.\n${causeOf(runs, job.run.id)}`;
    const report = await this.texts.putReport({ summary, text: excerpts(runs) });
    return { outcome: 'passed', commands, report, checks: recordsOf(runs), notes: flakinessNotes(runs) };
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
