import { titleOf, type Progress, type RunSummary, type RunView, type StepView } from '@andon/protocol';
import {
  addUsage,
  attemptsOf,
  endingOfPullRequest,
  exemptionNotes,
  hiddenTextNotes,
  isVerification,
  leasedSteps,
  NO_USAGE,
  resumptionOf,
  spentMicroUsd,
  stepsSinceLastWrite,
  type Run,
  type Status,
  type Step,
} from '@andon/run';
import { Runs } from '@andon/run-requests';
import { EventRepository, LeaseRepository, RunListRepository, Texts } from '@andon/store';
import { Injectable } from '@nestjs/common';

const usd = (microUsd: number): number => microUsd / 1e6;

/** Joins a run's state with the texts that its events name by hash. */
@Injectable()
export class RunViews {
  constructor(
    private readonly events: EventRepository,
    private readonly leases: LeaseRepository,
    private readonly runList: RunListRepository,
    private readonly runs: Runs,
    private readonly texts: Texts,
  ) {}

  async list(query: { status?: Status; prefix: string; limit: number }): Promise<RunSummary[]> {
    const summaries = (await this.runList.list(query)).map(async (row) => ({
      id: row.id,
      status: row.status as Status,
      title: titleOf(await this.texts.show(row.ticket)),
      repository: row.repository,
      evaluation: row.evaluation,
      reasonCode: row.reasonCode,
      costUsd: usd(row.costMicroUsd),
      createdAt: row.createdAt.toISOString(),
      updatedAt: row.updatedAt.toISOString(),
    }));
    return Promise.all(summaries);
  }

  async of(run: Run): Promise<RunView> {
    const leased = leasedSteps(run);
    const reports = leased.length > 0 ? await this.leases.lastReports(run.id) : undefined;
    const progressOf = ({ lease }: Step): Progress | undefined => lease && reports?.get(lease.token);
    const underWay = leased.flatMap((step) => progressOf(step) ?? []);
    const [ticket, reason, steps] = await Promise.all([
      this.texts.show(run.ticket),
      this.runs.reasonOf(run),
      Promise.all(run.steps.map((step) => this.stepOf(step, progressOf(step)))),
    ]);
    const { id, status, ref, project, source, createdAt, updatedAt, seq } = run;
    const deliveryFailed = run.stop?.reason.code === 'delivery_failed';
    const reviewedCommit = run.reviewedCommit ?? (deliveryFailed ? run.change?.commit : undefined);
    const change = reviewedCommit ? run.change : run.newestChange;
    const newest = run.steps.slice(-stepsSinceLastWrite(run).length - 1);
    const verified = change && newest.findLast((step) => isVerification(step) && step.commit === change.commit)?.result;
    return {
      id,
      status,
      reason,
      resumeWith: run.stop ? resumptionOf(run.stop.reason.code) : null,
      pausedUntil: run.pause?.until ?? null,
      title: titleOf(ticket),
      ticket,
      ref,
      project,
      workflow: run.workflow.name,
      repository: source.location,
      evaluation: run.evaluation ?? false,
      source,
      baseCommit: source.baseCommit,
      reviewedCommit: reviewedCommit ?? null,
      // Each unreviewed commit has its own name, because a branch is never moved.
      branch: change ? run.branch + (reviewedCommit ? '' : `-${change.commit.slice(0, 7)}-unreviewed`) : null,
      change: change ? { commit: change.commit, bundle: change.bundle, diff: change.diff } : null,
      files: change?.files ?? [],
      pullRequest: await this.pullRequestOf(run),
      repairOf: run.repair?.of ?? null,
      proof: newest.findLast((step) => step.result?.proof)?.result?.proof ?? null,
      checks: verified?.checks ?? [],
      tests: verified?.tests ?? null,
      untested: verified?.untested ?? [],
      untried: verified?.untried ?? [],
      notes: [
        ...new Set([
          ...hiddenTextNotes(run),
          ...exemptionNotes(run),
          ...newest.flatMap((step) => step.result?.notes ?? []),
        ]),
      ],
      attempts: attemptsOf(run),
      costUsd: usd(underWay.reduce((sum, { spend }) => sum + (spend?.usage.costMicroUsd ?? 0), spentMicroUsd(run))),
      costEstimated: steps.some((step) => step.costEstimated),
      steps,
      activity: underWay.at(-1)?.activity ?? null,
      createdAt,
      updatedAt,
      seq,
    };
  }

  /** The run that opened a pull request is the one that learns its fate. */
  private async pullRequestOf(run: Run): Promise<RunView['pullRequest']> {
    const pullRequest = run.pullRequest ?? run.repair?.pullRequest;
    if (!pullRequest) return null;
    const opener = run.repair ? await this.events.readRun(run.repair.of) : run;
    const ending = opener && endingOfPullRequest(opener)?.kind;
    return { ...pullRequest, state: ending === 'merged' || ending === 'closed' ? ending : 'open' };
  }

  private async stepOf(step: Step, progress: Progress | undefined): Promise<StepView> {
    const { result, startedAt, endedAt } = step;
    const report = result?.report ? await this.texts.showReport(result.report) : undefined;
    const usage = addUsage(step.usage, progress?.spend?.usage ?? NO_USAGE);
    return {
      node: step.node,
      attempt: step.attempt,
      service: step.service,
      outcome: step.outcome ?? null,
      summary: report?.summary ?? result?.reason?.message ?? null,
      activity: progress?.activity ?? null,
      startedAt: startedAt ?? null,
      durationMs: startedAt && endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : null,
      model: result?.model ?? null,
      costUsd: usd(usage.costMicroUsd),
      costEstimated: usage.estimated,
      tokens: {
        input: usage.inputTokens,
        output: usage.outputTokens,
        cacheRead: usage.cacheReadTokens,
        cacheWrite: usage.cacheWriteTokens,
      },
      findings: report?.findings ?? [],
      checks: result?.checks ?? [],
      notes: result?.notes ?? [],
      evidence: result?.evidence ?? [],
      log: step.log ?? null,
    };
  }
}
