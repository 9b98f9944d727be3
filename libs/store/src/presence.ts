import { LEASE_MS, type FleetStatus, type Progress } from '@andon/protocol';
import { SERVICES, statusSchema } from '@andon/run';
import type { Sql } from './database';

/** What the worker that holds a run's lease last reported. Heartbeats are not events: only their sum is. */
export async function readProgress(sql: Sql, runId: string, token: number): Promise<Progress | undefined> {
  const [lease] = await sql.rows<{ progress: string | null }>(
    'SELECT progress FROM leases WHERE run_id = $1 AND token = $2',
    [runId, token],
  );
  return lease?.progress ? (JSON.parse(lease.progress) as Progress) : undefined;
}

interface Load {
  service: string | null;
  active: number;
  paused: number;
  queued: number;
  running: number;
  oldestWaitSeconds: number | null;
}

const LOAD = `
  SELECT service, count(*) AS active, count(paused_until) AS paused, count(token) AS running,
    count(*) FILTER (WHERE waits) AS queued,
    round(extract(epoch FROM now() - min(waiting_since) FILTER (WHERE waits)), 1)::float8 AS "oldestWaitSeconds"
  FROM (SELECT *, token IS NULL AND paused_until IS NULL AS waits FROM runs WHERE active) AS runs GROUP BY service`;

/** Read from PostgreSQL and not from the bus, which may have been wiped and counts a paused run's pointer too. */
export async function readFleetStatus(sql: Sql): Promise<FleetStatus> {
  const live = await sql.rows<{ id: string; service: string; seen_at: Date }>(
    `SELECT id, service, seen_at FROM workers WHERE seen_at > now() - $1 * interval '1 ms' ORDER BY id`,
    [LEASE_MS],
  );
  const loads = await sql.rows<Load>(LOAD);
  const services = SERVICES.map((name) => {
    const workers = live
      .filter(({ service }) => service === name)
      .map(({ id, seen_at }) => ({ id, seenAt: seen_at.toISOString() }));
    const { queued = 0, running = 0, oldestWaitSeconds = null } = loads.find(({ service }) => service === name) ?? {};
    // The engine's clock may be ahead of the database's.
    const waited = oldestWaitSeconds === null ? null : Math.max(0, oldestWaitSeconds);
    return { name, replicas: workers.length, workers, queued, running, oldestWaitSeconds: waited };
  });
  const total = (column: 'active' | 'paused'): number => loads.reduce((sum, load) => sum + load[column], 0);
  return { services, activeRuns: total('active'), pausedRuns: total('paused') };
}

export interface FleetTotals {
  runsByStatus: Record<string, number>;
  unpublishedEvents: number;
  daySpendUsd: number;
}

export async function readFleetTotals(sql: Sql): Promise<FleetTotals> {
  const counts = await sql.rows<{ status: string; count: number }>('SELECT status, count(*) FROM runs GROUP BY status');
  const countOf = (wanted: string): number => counts.find(({ status }) => status === wanted)?.count ?? 0;
  const [row] = await sql.rows<{ unpublished: number; spent: number | null }>(
    `SELECT (SELECT count(*) FROM events WHERE position > (SELECT position FROM relay)) AS unpublished,
            (SELECT cost_micro_usd FROM daily_spend WHERE day = (now() AT TIME ZONE 'UTC')::date) AS spent`,
  );
  return {
    runsByStatus: Object.fromEntries(statusSchema.options.map((status) => [status, countOf(status)])),
    unpublishedEvents: Number(row?.unpublished),
    daySpendUsd: (row?.spent ?? 0) / 1e6,
  };
}
