import { baseChecksStepOf } from '@andon/run';
import { causeOf, describeCommands, type Job, type Outcome } from '@andon/step';
import { Texts } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { Checks, type CheckRun } from './checks';
import { describeChecks, describeFailures, recordOf } from './describe';
import { flakinessNotes, tryAgain } from './flaky-checks';
import { settleRedBase } from './flaky-tests';
import { readResults, storeResults } from './stored-results';
import {
  brokenOf,
  failed,
  isPassed,
  isRed,
  namesFailure,
  sameCheck,
  testsOf,
  type CheckResult,
} from './verdict/results';
import { listTests, nameExit, summariseBase } from './verdict/verdict';
import { THE_BASE, Verification } from './verification';

/** A failure that may be the machine's is not remembered: one without a name, a broken suite, or a suite cut short. */
const isLasting = (check: CheckResult): boolean =>
  !failed(check) ||
  (namesFailure(check) && brokenOf(check).length === 0 && !check.report?.isPartial && testsOf(check).some(isPassed));

function keyOf({ run }: Job): string {
  const { services, env } = run.settings.project;
  return JSON.stringify(['by name', run.source.baseCommit, run.commands, services, env]);
}

/** The verify commands on the base, which every change is judged against. */
@Injectable()
export class BaseChecks {
  /** By the id of their run. */
  private readonly underWay = new Map<string, { key: string; runs: Promise<CheckRun[]> }>();

  constructor(
    private readonly checks: Checks,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    const own = { key: keyOf(job), runs: this.run(job) };
    this.underWay.set(job.run.id, own);
    try {
      return await this.resultOf(job, await own.runs);
    } finally {
      if (this.underWay.get(job.run.id) === own) this.underWay.delete(job.run.id);
    }
  }

  private async resultOf(job: Job, runs: readonly CheckRun[]): Promise<Outcome> {
    const red = runs.flatMap((run) => [...testsOf(run).filter(isRed), ...brokenOf(run)]);
    const unnamed = runs.filter((run) => failed(run) && !namesFailure(run));
    const causes = [...(red.length > 0 ? [listTests(red)] : []), ...unnamed.map(nameExit)];
    const cause = unnamed.length > 0 ? `\n${causeOf(unnamed, job.run.id)}` : '';
    const summary =
      causes.length > 0 ? `The base already fails: ${causes.join(', and ')}.${cause}` : 'The base passes its checks.';
    const text = [...describeFailures(red), describeChecks(runs, (run) => unnamed.includes(run))].join('\n\n');
    return {
      outcome: 'passed',
      report: await this.texts.putReport({ summary, text }),
      log: await this.texts.put(describeCommands(runs)),
      checks: runs.map((run) => recordOf(run, namesFailure(run))),
      tests: summariseBase(runs),
      testResults: await storeResults(this.texts, runs),
      notes: flakinessNotes(runs),
    };
  }

  /** What the run has recorded, or is about to. Failing that, as after release 0.1.0 prepared it, the checks run now. */
  async resultsFor(job: Job): Promise<CheckResult[]> {
    const hash = baseChecksStepOf(job.run)?.result?.testResults;
    const open = this.underWay.get(job.run.id);
    const shared = open?.key === keyOf(job) ? open.runs.catch(() => undefined) : undefined;
    return (await (hash ? readResults(this.texts, hash) : shared)) ?? this.run(job);
  }

  private run(job: Job): Promise<CheckRun[]> {
    const entries = job.run.commands?.verify ?? [];
    const environment = job.environment();
    const verification = new Verification(job, entries, this.checks, this.workspaces);
    const runAll = async (): Promise<CheckRun[]> => {
      const runs = await tryAgain(await verification.run(THE_BASE), (some) => verification.run(THE_BASE, some));
      const settling = runs.map((run) =>
        settleRedBase(run, async (only) =>
          testsOf(sameCheck(await verification.runSome(THE_BASE, new Map([[run.command, { only }]]), runs), run)),
        ),
      );
      return Promise.all(settling);
    };
    return this.workspaces
      .remember(environment, keyOf(job), runAll, (runs) => runs.every(isLasting))
      .finally(() => verification.close());
  }
}
