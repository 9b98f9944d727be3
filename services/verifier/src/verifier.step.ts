import { checkVerifyCommands } from '@andon/guards';
import { changeOf, describeCommands, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
import { Texts } from '@andon/store';
import { PREPARE } from '@andon/workflow';
import { ChangeBreaksSetupError } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { allPass, Checks, nameFailures } from './checks';
import { Preparation } from './preparation';

/** Runs the project's own commands. No model has a say here. */
@Injectable()
export class VerifierStep implements StepHandler {
  constructor(
    private readonly checks: Checks,
    private readonly preparation: Preparation,
    private readonly texts: Texts,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    if (job.step.node === PREPARE) return this.preparation.perform(job);

    const commands = job.run.commands?.verify ?? [];
    const refusal = job.guard(checkVerifyCommands(commands));
    if (refusal) return stopped(refusal);

    const change = changeOf(job.run);
    const runs = await this.checks.run(job, job.environment(), commands, change).catch((error: unknown) => {
      // Setup that the change broke is the writer's to mend, like any failed check.
      if (error instanceof ChangeBreaksSetupError) return error.result.commands;
      throw error;
    });
    job.trace.log = await this.texts.put(describeCommands(runs));
    const passed = allPass(runs);
    const summary = passed ? 'Every check passes.' : `${nameFailures(runs)}.`;
    return {
      outcome: passed ? 'passed' : 'failed',
      commit: change.commit,
      ...(await this.checks.report(summary, runs)),
    };
  }
}
