import { isActive } from '@andon/client/core';
import { messageOf } from '@andon/home';
import type { Connection } from '@andon/host';
import type { RunView, StartRequest } from '@andon/protocol';
import type { Run } from '@andon/run';
import { failingBase, findingsOf, judgeDefect, judgeStatus, judgeTwin, type Verdict } from '../judging/verdicts';
import type { Trial } from '../report';
import type { EvalSandbox } from '../sandbox';
import { notRun, type Planned } from './plan';
import { recordOf } from './run-record';
import { StartingPoints } from './starting-points';

const WAIT_MS = 1000;

const factsOf = (run: RunView): Partial<Trial> => ({
  runId: run.id,
  status: run.status,
  reason: run.reason?.code ?? null,
  models: [...new Set(run.steps.flatMap(({ model }) => model ?? []))],
  costUsd: run.costUsd,
  costEstimated: run.costEstimated,
  files: run.files,
  findings: findingsOf(run),
});

export class TrialRunner {
  private readonly startingPoints: StartingPoints;

  constructor(
    private readonly connection: Connection,
    private readonly sandbox: EvalSandbox,
    private readonly choices: { model?: string; workflow?: string },
    private readonly note: (text: string) => void,
  ) {
    this.startingPoints = new StartingPoints(connection, sandbox.folder);
  }

  /** Never throws: whatever goes wrong is the trial's error, and is also given as `fault`. */
  async run(planned: Planned, leftUsd: number): Promise<{ trial: Trial; fault?: unknown }> {
    const trial = notRun(planned, '');
    try {
      const view = await this.follow(await this.start(planned, leftUsd), planned, trial);
      const { run, turns, retries } = await this.connection.retrying((api) => recordOf(api, view.id));
      Object.assign(trial, { turns, retries });
      Object.assign(trial, await this.judge(planned, view, run));
    } catch (fault) {
      return { trial: { ...trial, outcome: 'error', detail: messageOf(fault) }, fault };
    }
    if (planned.graded && trial.outcome !== 'error')
      Object.assign(trial, await this.grade(trial, leftUsd - trial.costUsd));
    return { trial };
  }

  private async start({ subject, kind, effort }: Planned, runCostUsd: number): Promise<RunView> {
    // The stack may have gone idle during the last hidden tests, and the uploads below are not repeated.
    await this.connection.retrying((api) => api.status());
    const change = subject.kind === 'review' ? (kind === 'twin' ? subject.twin : subject.defect) : undefined;
    const startingPoint = await this.startingPoints.of(subject, change);
    this.sandbox.signal.throwIfAborted();
    const request: StartRequest = {
      ...startingPoint,
      ticket: subject.ticket,
      workflow: this.choices.workflow ?? (change ? 'review' : undefined),
      delivery: false,
      evaluation: true,
      overrides: { model: this.choices.model, effort, runCostUsd },
    };
    return this.connection.once((api, key) => api.start(request, key));
  }

  private async follow(first: RunView, { subject }: Planned, trial: Trial): Promise<RunView> {
    const { connection, sandbox } = this;
    let run = first;
    for (Object.assign(trial, factsOf(run)); isActive(run); Object.assign(trial, factsOf(run))) {
      // Cancelling fails if the run has just ended, which the next look shows.
      if (sandbox.signal.aborted || (!subject.baseFails && failingBase(run)))
        await connection.api.cancel(run.id).catch(() => undefined);
      const { pausedUntil } = run;
      run = await connection.retrying((api) => api.run(run.id, { after: run.seq, waitMs: WAIT_MS }));
      if (run.pausedUntil && run.pausedUntil !== pausedUntil)
        this.note(`${run.id} waits for a rate or usage limit, until ${run.pausedUntil}.`);
    }
    sandbox.signal.throwIfAborted();
    return run;
  }

  private async judge({ subject, kind }: Planned, view: RunView, run: Run): Promise<Verdict> {
    const broken = subject.baseFails ? undefined : failingBase(view);
    if (broken) return broken;
    if (subject.kind === 'review') return kind === 'twin' ? judgeTwin(view) : judgeDefect(view, subject.planted);

    const byStatus = judgeStatus(view, subject.expect);
    if (byStatus) return byStatus;
    const { hidden, solution } = subject;
    const { source, change, commands, settings } = run;
    if (!hidden || !change || !commands) throw new Error(`${run.id} is ready, and there is nothing to test.`);
    const tests = this.sandbox.testRunner(source, settings.project, commands.setup);
    return tests.judge(change, { hidden, solution, testPaths: settings.project.testPaths });
  }

  /** A grade that cannot be had leaves the trial's verdict as it is. */
  private async grade({ runId }: Trial, maxCostUsd: number): Promise<Partial<Trial>> {
    if (maxCostUsd <= 0) return { gradingError: 'The ceiling was reached.' };
    try {
      await this.connection.retrying((api) => api.status());
      const { scores, spentUsd } = await this.connection.api.grade({ run: runId as string, maxCostUsd });
      return { grades: scores, gradingUsd: spentUsd };
    } catch (error) {
      return { gradingError: messageOf(error) };
    }
  }
}
