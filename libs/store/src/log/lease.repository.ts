import { LEASE_MS, type Heartbeat, type Progress } from '@andon/protocol';
import type { StepService } from '@andon/run';
import { query } from '../database';
import { Repository } from '../repository';
import { LeaseEntity } from './lease.entity';
import { EACH_OPEN_STEP } from './run-row';

/** An open step of the run `id`, with its deadlines as the database's clock sees them. */
export interface StepDeadlines {
  id: string;
  step: number;
  service: StepService;
  token: number | null;
  progress: string | null;
  paused: boolean;
  pauseOver: boolean | null;
  leaseOver: boolean;
  unreachableMs: number;
  waitedMs: number;
  /** Since the service last showed a sign of life. Null if it never has. */
  silentMs: number | null;
}

const DEADLINES = `
  SELECT runs.id, step, open.service, open.token, progress, patience_ms AS "unreachableMs",
    paused_until IS NOT NULL AS paused, paused_until <= now() AS "pauseOver",
    expires_at IS NULL OR least(expires_at, overdue_at) < now() AS "leaseOver",
    extract(epoch FROM now() - waiting_since)::float8 * 1000 AS "waitedMs",
    extract(epoch FROM now() - seen.at)::float8 * 1000 AS "silentMs"
  FROM runs ${EACH_OPEN_STEP} LEFT JOIN leases ON run_id = runs.id AND leases.token = open.token
    LEFT JOIN (SELECT service, max(seen_at) AS at FROM workers GROUP BY service) seen ON seen.service = open.service
  WHERE active ORDER BY waiting_since`;

// One statement, so that a beat which arrives out of order renews nothing.
// A worker that leaves still counts as the service's last sign of life, but not as a replica. A lease that a commit
// has locked is about to end, and waiting for it could deadlock.
const BEAT = `
  WITH seen AS (
    INSERT INTO workers (id, service, seen_at, beat) VALUES ($1, $2, now() - $3 * interval '1 ms', $4)
    ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, beat = excluded.beat
    WHERE workers.service = $2 AND coalesce(workers.beat < excluded.beat, true) RETURNING 1
  ), listed AS (
    SELECT listed.* FROM unnest($5::text[], $6::bigint[], $7::text[]) AS listed (run_id, token, progress)
  ), held AS (
    SELECT run_id, leases.token, listed.progress FROM leases
    JOIN runs ON runs.id = run_id
      AND open_steps @> jsonb_build_array(jsonb_build_object('token', leases.token, 'service', $2::text))
    LEFT JOIN listed USING (run_id, token)
    WHERE listed.progress IS NOT NULL OR leases.worker = $1
  ), renewed AS (
    UPDATE leases SET expires_at = now() + interval '${LEASE_MS} ms', progress = held.progress FROM held
    WHERE (leases.run_id, leases.token) = (held.run_id, held.token) AND EXISTS (SELECT FROM seen)
      AND (leases.run_id, leases.token) IN (
        SELECT run_id, token FROM leases
        WHERE (run_id, token) IN (SELECT run_id, token FROM held WHERE progress IS NOT NULL) FOR UPDATE SKIP LOCKED
      )
  )
  SELECT run_id AS "runId", token, progress IS NOT NULL AS listed FROM held`;

export const parseProgress = (progress: string | null): Progress | undefined =>
  progress ? (JSON.parse(progress) as Progress) : undefined;

export class LeaseRepository extends Repository {
  /** What the holders of a run's leases last reported, by token. Heartbeats are not events: only their sum is. */
  async lastReports(runId: string): Promise<Map<number, Progress | undefined>> {
    const leases = await this.manager.findBy(LeaseEntity, { runId });
    return new Map(leases.map(({ token, progress }) => [token, parseProgress(progress)]));
  }

  /** Notes the worker as alive and renews the leases that it lists. Gives all that it holds, listed or not. */
  renew(
    service: string,
    { worker, beat, leaving, steps }: Heartbeat,
  ): Promise<{ runId: string; token: number; listed: boolean }[]> {
    return query(this.database, BEAT, [
      worker,
      service,
      leaving ? LEASE_MS : 0,
      beat,
      steps.map(({ runId }) => runId),
      steps.map(({ token }) => token),
      steps.map(({ activity, spend }) => JSON.stringify({ activity, spend })),
    ]);
  }

  deadlines(): Promise<StepDeadlines[]> {
    return query(this.database, DEADLINES);
  }
}
