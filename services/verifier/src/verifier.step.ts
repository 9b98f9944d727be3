import { checkVerifyCommands, linesOf, listPaths, testPathTest, type ChangedFile } from '@andon/guards';
import { conflictedPaths, currentPlan, type Change, type Run, type StepResult } from '@andon/run';
import { commandLine } from '@andon/settings';
import { changeOf, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
import { Texts } from '@andon/store';
import { BASE_CHECKS, PREPARE } from '@andon/workflow';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { BaseChecks } from './base-checks';
import { Checks } from './checks';
import { Preparation } from './preparation';
import { readVersions, withBaseTexts } from './read-change';
import { selectChecks } from './select-checks';
import { storeResults } from './stored-results';
import type { ChangeFacts } from './verdict/change-facts';
import { OutOfTime, Verification } from './verification';
import { verifyChange } from './verify-change';
import { findVerifyEdits, type VerifyEdits } from './verify-edits/find-edits';

/** Runs the project's own commands, and makes sure that the change did not buy their pass. No model has a say here. */
@Injectable()
export class VerifierStep implements StepHandler {
  constructor(
    private readonly baseChecks: BaseChecks,
    private readonly checks: Checks,
    private readonly preparation: Preparation,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  perform(job: Job): Promise<Outcome> {
    if (job.step.node === PREPARE) return this.preparation.perform(job);
    return job.step.node === BASE_CHECKS ? this.baseChecks.perform(job) : this.verify(job);
  }

  private async verify(job: Job): Promise<StepResult> {
    const { run } = job;
    const change = changeOf(run);
    const [{ files: diff }, basePaths] = await Promise.all([
      this.workspaces.diff(run.source, change),
      this.workspaces.listFiles(run.source),
    ]);
    const unsettled = conflictedPaths(run).length > 0 ? markedPaths(diff) : [];
    if (unsettled.length > 0) {
      const report = await this.texts.putReport({ summary: `Conflict markers are left in ${listPaths(unsettled)}.` });
      return { outcome: 'failed', report, commit: change.commit };
    }

    const [edits, files, planText] = await Promise.all([
      this.verifyEditsOf(run, basePaths),
      readVersions(this.workspaces, run, diff),
      this.planTextOf(run),
    ]);
    const { explained = [], mustPass = [] } = { ...currentPlan(run)?.result };
    const facts: ChangeFacts = {
      ...{ files, basePaths, explained, mustPass, baseTexts: new Map() },
      isTest: testPathTest(run.settings.project.testPaths),
    };
    if (edits.restorations.length > 0) facts.settings = run.consents.includes(edits.subject) ? 'allowed' : 'altered';

    // A change to how checks run concerns all of them, whatever their paths, and any may hold a test that must pass.
    const affected = facts.settings || mustPass.length > 0 ? [] : change.files;
    const { entries, skipped } = selectChecks(run.commands?.verify ?? [], affected);
    const refusal = job.guard(checkVerifyCommands(entries.map(commandLine)));
    if (refusal) return stopped(refusal);

    const verification = new Verification(job, entries, this.checks, this.workspaces);
    let result: StepResult;
    try {
      const {
        summary,
        text,
        runs,
        notes = [],
        ...rest
      } = await verifyChange(verification, {
        ...{ diff, facts, edits, planText },
        base: verification.beside(this.baseChecks.resultsFor(job)),
        withBaseTexts: (tests) => withBaseTexts(this.workspaces, run, facts, tests),
      });
      result = {
        ...rest,
        commit: change.commit,
        report: await this.texts.putReport({ summary, text }),
        testResults: await storeResults(this.texts, runs),
        notes: [
          ...skipped.map((command) => `\`${command}\` was not run, as the change touches none of its paths.`),
          ...notes,
        ],
      };
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      result = stopped({ code: 'environment_fault', message: error.message });
    } finally {
      await verification.close();
    }
    return { ...result, log: await this.texts.put(verification.log) };
  }

  private async planTextOf(run: Run): Promise<string> {
    const plans = [...(run.repair?.plans ?? []), currentPlan(run)?.result?.report ?? []].flat();
    const reports = await Promise.all(plans.map((plan) => this.texts.readReport(plan)));
    return reports.map(({ text }) => text).join('\n');
  }

  private verifyEditsOf(run: Run, paths: string[]): Promise<VerifyEdits> {
    const change = changeOf(run);
    const read = (path: string, at?: Change): Promise<string | undefined> =>
      this.workspaces.readFile(run.source, path, { change: at, exact: true });
    return findVerifyEdits({
      commands: run.commands?.verify.map(commandLine) ?? [],
      touched: change.files,
      isTest: testPathTest(run.settings.project.testPaths),
      base: { paths, read: (path) => read(path) },
      readChanged: (path) => read(path, change),
    });
  }
}

/** No check need notice a conflict's marker in a document or a fixture. */
const markedPaths = (diff: readonly ChangedFile[]): string[] =>
  diff
    .filter((file) => linesOf(file, '+').some((line) => /^(<{7}|>{7}) [0-9a-f]{40}/.test(line)))
    .map(({ path }) => path);
