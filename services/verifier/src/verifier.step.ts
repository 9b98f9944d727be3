import { checkVerifyChanges, checkVerifyCommands, linesOf, listPaths, testPathTest } from '@andon/guards';
import { conflictedPaths, currentPlan, type Change, type Reason, type StepResult } from '@andon/run';
import { commandLine } from '@andon/settings';
import { changeOf, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
import { Texts } from '@andon/store';
import { PREPARE } from '@andon/workflow';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { runBaseTests } from './base-tests';
import { allPass, Checks, excerpts, nameFailures, recordsOf } from './checks';
import { flakinessNotes } from './flakiness';
import { Preparation } from './preparation';
import { PROOF_NOTES, proveTests } from './red-before-green';
import { selectChecks } from './select-checks';
import { findVerifyEdits, type VerifyEdits } from './verify-edits/find-edits';
import { OutOfTime, Verification } from './verification';

interface Remarks {
  notes: string[];
  /** For agents: output and quoted lines. */
  details: string[];
}

/** Runs the project's own commands, and makes sure that the change did not buy their pass. No model has a say here. */
@Injectable()
export class VerifierStep implements StepHandler {
  constructor(
    private readonly checks: Checks,
    private readonly preparation: Preparation,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    if (job.step.node === PREPARE) return this.preparation.perform(job);

    const unsettled = await this.unsettledConflicts(job);
    if (unsettled.length > 0) {
      const report = await this.texts.putReport({ summary: `Conflict markers are left in ${listPaths(unsettled)}.` });
      return { outcome: 'failed', report, commit: changeOf(job.run).commit };
    }

    const edits = await this.verifyEditsOf(job);
    // A change to how checks run concerns all of them, whatever their paths.
    const affected = edits.restorations.length > 0 ? [] : changeOf(job.run).files;
    const { commands, skipped } = selectChecks(job.run.commands?.verify ?? [], affected);
    const refusal = job.guard(checkVerifyCommands(commands));
    if (refusal) return stopped(refusal);

    const verification = new Verification(job, commands, this.checks, this.workspaces);
    const notes = skipped.map((command) => `\`${command}\` was not run, as the change touches none of its paths.`);
    const result = await this.verify(verification, edits, { notes, details: [] }).catch((error: unknown) => {
      if (error instanceof OutOfTime) return stopped({ code: 'environment_fault', message: error.message });
      throw error;
    });
    return { ...result, log: await this.texts.put(verification.log.join('\n\n')) };
  }

  private async verify(verification: Verification, edits: VerifyEdits, remarks: Remarks): Promise<StepResult> {
    const { notes, details } = remarks;
    const { run } = verification.job;
    const change = changeOf(run);
    const runs = await verification.runWithRetries('The change');
    notes.push(...flakinessNotes(runs));
    const conclude = async (outcome: StepResult['outcome'], summary: string): Promise<StepResult> => {
      const report = await this.texts.putReport({ summary, text: [summary, excerpts(runs), ...details].join('\n\n') });
      return { outcome, report, notes, commit: change.commit, checks: recordsOf(runs) };
    };
    if (!allPass(runs)) return conclude('failed', `${nameFailures(runs)}.`);

    const { reason, passesAsBefore } = await guardVerifyEdits(verification, edits, remarks);
    if (reason) return { ...(await conclude('stopped', reason.message)), reason };

    const { files } = await this.workspaces.diff(run.source, change);
    const isTest = testPathTest(run.settings.project.testPaths);
    const plans = [...(run.repair?.plans ?? []), currentPlan(run)?.result?.report ?? []].flat();
    const planText = (await Promise.all(plans.map((plan) => this.texts.readReport(plan))))
      .map(({ text }) => text)
      .join('\n');
    // New settings could leave a test out. They stay only where a person allowed them and the old ones cannot pass.
    const baseSettings = passesAsBefore ? edits.restorations : [];
    const baseTests = await runBaseTests(verification, { files, isTest, planText, baseSettings });
    notes.push(...baseTests.notes);
    details.push(...baseTests.details);
    if (baseTests.failure) return conclude('failed', baseTests.failure);

    const present = files.filter((file) => file.status !== 'deleted').map((file) => file.path);
    const proof = await proveTests(verification, { all: change.files, present, isTest }, runs);
    notes.push(`Red before green: ${PROOF_NOTES[proof]}`);
    return { ...(await conclude('passed', 'Every check passes.')), proof };
  }

  /** No check need notice a marker in a document or a fixture. */
  private async unsettledConflicts(job: Job): Promise<string[]> {
    if (conflictedPaths(job.run).length === 0) return [];
    const { files } = await this.workspaces.diff(job.run.source, changeOf(job.run));
    const marked = files.filter((file) => linesOf(file, '+').some((line) => /^(<{7}|>{7}) [0-9a-f]{40}/.test(line)));
    return marked.map(({ path }) => path);
  }

  private async verifyEditsOf({ run }: Job): Promise<VerifyEdits> {
    const { source } = run;
    const change = changeOf(run);
    const read = (path: string, at?: Change): Promise<string | undefined> =>
      this.workspaces.readFile(source, path, { change: at, exact: true });
    return findVerifyEdits({
      commands: run.commands?.verify.map(commandLine) ?? [],
      touched: change.files,
      isTest: testPathTest(run.settings.project.testPaths),
      base: { paths: await this.workspaces.listFiles(source), read: (path) => read(path) },
      readChanged: (path) => read(path, change),
    });
  }
}

async function guardVerifyEdits(
  verification: Verification,
  edits: VerifyEdits,
  remarks: Remarks,
): Promise<{ reason?: Reason; passesAsBefore: boolean }> {
  const { job } = verification;
  const { consents } = job.run;
  let passesAsBefore = true;
  if (edits.restorations.length > 0) {
    const runs = await verification.runWithRetries(
      "The change with the base's verify commands and settings",
      edits.restorations,
    );
    passesAsBefore = allPass(runs);
    const paths = listPaths(edits.restorations.map(({ path }) => path));
    const consent = consents.includes(edits.subject) ? ' A person allowed that.' : '';
    remarks.notes.push(
      `The change alters how checks run, in ${paths}.${consent} With the base's version they ${passesAsBefore ? 'pass too' : 'FAIL'}.`,
    );
    if (!passesAsBefore) remarks.details.push(`With the base's version of ${paths}:\n${excerpts(runs)}`);
  }
  const files = changeOf(job.run).files.length;
  return { passesAsBefore, reason: job.guard(checkVerifyChanges({ ...edits, files, passesAsBefore, consents })) };
}
