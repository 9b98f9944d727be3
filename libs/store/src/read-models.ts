import { isActive, openStep, readEvent, spentMicroUsd, type Run, type RunEvent } from '@andon/run';
import type { Database, Sql } from './database';
import { foldStream, readStream } from './event-log';

/** Raise it when a table below changes, and the next engine to start rebuilds them from the log. */
const SHAPE = '1';

const TABLES = `
  DROP TABLE IF EXISTS runs, daily_spend;
  CREATE TABLE runs (
    id text PRIMARY KEY, status text NOT NULL, active boolean NOT NULL, reason_code text, ticket text NOT NULL,
    repository text NOT NULL, repository_key text NOT NULL, base_commit text NOT NULL, bundles text[] NOT NULL,
    cost_micro_usd bigint NOT NULL, created_at timestamptz NOT NULL, updated_at timestamptz NOT NULL, seq integer NOT NULL,
    executor text NOT NULL, paused_until timestamptz, paused_by_provider boolean,
    step integer, service text, waiting_since timestamptz, patience_ms double precision,
    token integer, allowance_micro_usd bigint, overdue_at timestamptz
  );
  CREATE INDEX ON runs (created_at);
  CREATE INDEX ON runs (repository_key, created_at);
  CREATE INDEX ON runs (id) WHERE active;
  CREATE TABLE daily_spend (day date PRIMARY KEY, cost_micro_usd bigint NOT NULL);
  COMMENT ON TABLE runs IS '${SHAPE}';
  COMMENT ON TABLE daily_spend IS '${SHAPE}';
`;

/** A worker stops its own step at the limit. This long after, the engine takes it for stuck. */
const OVERDUE_GRACE_MS = 120_000;

/** Brings the read models up to a run's state after `events`, its newest. */
export async function project(sql: Sql, run: Run, events: readonly RunEvent[]): Promise<void> {
  const step = openStep(run);
  const { limits, executor } = run.settings;
  const row = {
    id: run.id,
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
  const columns = Object.keys(row);
  const values = columns.map((_, index) => `$${index + 1}`).join();
  await sql.rows(
    `INSERT INTO runs (${columns.join()}) VALUES (${values}) ON CONFLICT (id) DO UPDATE SET (${columns.join()}) = (${values})`,
    Object.values(row),
  );
  for (const event of events) {
    const cost = 'usage' in event.data ? event.data.usage?.costMicroUsd : 0;
    if (!cost) continue;
    await sql.rows(
      `INSERT INTO daily_spend VALUES ($1, $2)
       ON CONFLICT (day) DO UPDATE SET cost_micro_usd = daily_spend.cost_micro_usd + $2`,
      [event.at.slice(0, 10), cost],
    );
  }
}

/** Drops the read models and folds the whole log into new ones. Gives the number of runs. */
export function rebuild(database: Database): Promise<number> {
  return database.exclusively('log', async (sql) => {
    await sql.rows(TABLES);
    const streams = await sql.rows<{ stream: string }>(
      `SELECT stream FROM events WHERE seq = 1 AND type = 'run.requested'`,
    );
    for (const { stream } of streams) {
      const events = await readStream(sql, stream);
      await project(sql, foldStream(events) as Run, events.map(readEvent));
    }
    return streams.length;
  });
}

export async function ensureReadModels(database: Database): Promise<void> {
  const current = await database.rows(
    `SELECT FROM unnest(ARRAY['runs', 'daily_spend']) AS name WHERE obj_description(to_regclass(name), 'pg_class') = $1`,
    [SHAPE],
  );
  if (current.length < 2) await rebuild(database);
}
