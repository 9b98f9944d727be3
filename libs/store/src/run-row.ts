import { isActive, openStep, spentMicroUsd, type Run } from '@andon/run';

export const RUNS_TABLE = `
  CREATE TABLE runs (
    id text PRIMARY KEY, project text, status text NOT NULL, active boolean NOT NULL, reason_code text, ticket text NOT NULL,
    repository text NOT NULL, repository_key text NOT NULL, base_commit text NOT NULL, bundles text[] NOT NULL,
    cost_micro_usd bigint NOT NULL, created_at timestamptz NOT NULL, updated_at timestamptz NOT NULL, seq integer NOT NULL,
    executor text NOT NULL, paused_until timestamptz, paused_by_provider boolean,
    step integer, service text, waiting_since timestamptz, patience_ms double precision,
    token integer, allowance_micro_usd bigint, overdue_at timestamptz
  );
  CREATE INDEX ON runs (created_at);
  CREATE INDEX ON runs (repository_key, created_at);
  CREATE INDEX ON runs (id) WHERE active;
`;

/** A worker stops its own step at the limit. This long after, the engine takes it for stuck. */
const OVERDUE_GRACE_MS = 120_000;

/** What lists, deadlines and intake need of a run, by column. */
export function rowOf(run: Run): Record<string, unknown> {
  const step = openStep(run);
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
    paused_by_provider: run.pause?.byProvider,
    step: step?.step,
    service: step?.service,
    waiting_since: step?.waitingSince,
    patience_ms: limits.unreachableSeconds * 1000,
    token: step?.lease?.token,
    allowance_micro_usd: step?.lease?.allowanceMicroUsd,
    overdue_at: step?.lease && new Date(Date.parse(step.lease.since) + limits.stepMinutes * 60_000 + OVERDUE_GRACE_MS),
  };
}
