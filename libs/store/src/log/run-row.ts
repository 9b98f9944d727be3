import {
  endingOfPullRequest,
  isActive,
  keyOfRepository,
  openSteps,
  ownFaultOf,
  spentMicroUsd,
  unblockedSteps,
  type Notice,
  type Run,
  type StepService,
  type StepTrace,
} from '@andon/run';

export type SpendByDay = Record<string, number>;

/** What the events cost, by UTC day. */
export function spendOf(events: readonly { at: string; data: object }[]): SpendByDay {
  const spend: SpendByDay = {};
  for (const { at, data } of events) {
    const cost = (data as StepTrace).usage?.costMicroUsd;
    if (cost) spend[at.slice(0, 10)] = (spend[at.slice(0, 10)] ?? 0) + cost;
  }
  return spend;
}

export type RunRow = Record<string, unknown>;

/** A worker stops its own step at the limit. This long after, the engine takes it for stuck. */
const OVERDUE_GRACE_MS = 120_000;

/** An open step that has a worker or needs one. */
export interface OpenStepRow {
  step: number;
  service: StepService;
  waiting_since: string;
  token?: number;
  overdue_at?: string;
}

/** To follow `FROM runs`: one row for each of a run's `OpenStepRow`s. */
export const EACH_OPEN_STEP = `CROSS JOIN jsonb_to_recordset(open_steps)
  AS open (step int, service text, waiting_since timestamptz, token int, overdue_at timestamptz)`;

function openStepRowsOf(run: Run): OpenStepRow[] {
  const allowedMs = run.settings.limits.stepMinutes * 60_000 + OVERDUE_GRACE_MS;
  return unblockedSteps(run).map(({ step, service, waitingSince, lease }) => ({
    step,
    service,
    waiting_since: waitingSince,
    token: lease?.token,
    overdue_at: lease && new Date(Date.parse(lease.since) + allowedMs).toISOString(),
  }));
}

/** What lists, deadlines and intake need of a run, by column. */
export function rowOf(run: Run): RunRow {
  const { limits, executor } = run.settings;
  return {
    id: run.id,
    project: run.project,
    status: run.status,
    active: isActive(run),
    reason_code: run.stop?.reason.code,
    ticket: run.ticket,
    repository: run.source.location,
    repository_key: run.source.key,
    base_commit: run.source.baseCommit,
    bundles: run.source.bundles,
    cost_micro_usd: spentMicroUsd(run),
    created_at: run.createdAt,
    updated_at: run.updatedAt,
    seq: run.seq,
    executor,
    paused_until: run.pause?.until,
    open_steps: openStepRowsOf(run),
    patience_ms: limits.unreachableSeconds * 1000,
    ref: run.ref,
    node: openSteps(run).at(-1)?.node ?? run.stop?.resumeAt,
    evaluation: run.evaluation ?? false,
    reviewed_commit: run.reviewedCommit,
    ...forgeColumnsOf(run),
  };
}

function forgeColumnsOf(run: Run): RunRow {
  const { target, repair, origin, observations } = run;
  const ending = endingOfPullRequest(run);
  const halted = run.halt !== undefined && !isActive(run) && run.status !== 'cancelled';
  const isDue = (to: Notice['to']): boolean =>
    halted && !run.notices.some((notice) => notice.to === to && notice.halt === run.halt);
  // A pull request announces itself on its issue.
  const hasAudience = origin?.kind === 'issue' ? run.status !== 'delivered' : !!origin && origin.kind !== 'schedule';
  return {
    ticket_key: run.ticketKey,
    delivers: target !== undefined,
    repair_of: repair?.of,
    pull_repository: target && keyOfRepository(target),
    pull_number: (run.pullRequest ?? repair?.pullRequest)?.number,
    pull_opened_at: run.pullRequest && !repair ? run.steps.at(-1)?.endedAt : undefined,
    pull_ending: ending?.kind,
    pull_ended_at: ending?.happenedAt,
    pull_approved: observations.some(({ kind }) => kind === 'approved'),
    pull_changes_requested: observations.some(({ kind }) => kind === 'changes_requested'),
    notice_due: hasAudience && isDue('origin'),
    fault_due: isDue('faults') && !run.aboutFault && !run.evaluation ? ownFaultOf(run) : undefined,
  };
}
