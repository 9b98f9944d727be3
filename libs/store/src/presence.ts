import { LEASE_MS, type Progress } from '@andon/protocol';
import type { Sql } from './database';

/** What the worker that holds a run's lease last reported. Heartbeats are not events: only their sum is. */
export async function readProgress(sql: Sql, runId: string, token: number): Promise<Progress | undefined> {
  const [lease] = await sql.rows<{ progress: string | null }>(
    'SELECT progress FROM leases WHERE run_id = $1 AND token = $2',
    [runId, token],
  );
  return lease?.progress ? (JSON.parse(lease.progress) as Progress) : undefined;
}

export function liveReplicas(sql: Sql): Promise<{ name: string; replicas: number }[]> {
  return sql.rows(
    `SELECT service AS name, count(*) AS replicas FROM workers
     WHERE seen_at > now() - $1 * interval '1 ms' GROUP BY service`,
    [LEASE_MS],
  );
}
