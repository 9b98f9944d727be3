import { detectCommands } from '@andon/detect';
import { checkVerifyCommands } from '@andon/guards';
import type { Commands, Reason, Run } from '@andon/run';
import { describeCommands, extractGuidance, stopped, type Job, type Outcome } from '@andon/step';
import { Texts } from '@andon/store';
import { SetupFailedError, Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { allPass, Checks, nameFailures } from './checks';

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
    const commands = await this.commandsOf(job.run);
    const refusal = job.guard(checkVerifyCommands(commands.verify)) ?? (await this.missingGuidance(job.run));
    if (refusal) return stopped(refusal);

    job.report(['setup', ...commands.setup].join(': '));
    const environment = job.environment(commands.setup);
    const setup = await this.workspaces.setUp(environment, job.signal);
    if (!setup.ok) throw new SetupFailedError(setup);

    // A failure may be the machine's, so only a pass is remembered.
    const verify = (): ReturnType<Checks['run']> => this.checks.run(job, environment, commands.verify);
    const runs = await this.workspaces.remember(environment, JSON.stringify(commands.verify), verify, allPass);
    job.trace.log = await this.texts.put(describeCommands([...setup.commands, ...runs]));

    const summary = allPass(runs) ? 'The base passes its checks.' : `The base already fails: ${nameFailures(runs)}.`;
    return { outcome: 'passed', commands, ...(await this.checks.report(summary, runs)) };
  }

  private async commandsOf({ source, settings }: Run): Promise<Commands> {
    const { setup, verify } = settings.project;
    if (setup && verify) return { setup, verify };
    const files = await this.workspaces.listFiles(source);
    const detected = await detectCommands({ files, read: (path) => this.workspaces.readFile(source, path) });
    return { setup: setup ?? detected.setup, verify: verify ?? detected.verify };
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
