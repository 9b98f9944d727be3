import { LEASE_MS, type FleetStatus } from '@andon/protocol';
import { SERVICES, statusSchema } from '@andon/run';
import { Raw } from 'typeorm';
import { query } from '../database';
import { Repository } from '../repository';
import { EACH_OPEN_STEP } from './run-row';
import { WorkerEntity } from './worker.entity';

interface Load {
  service: string | null;
  queued: number;
  running: number;
  oldestWaitSeconds: number | null;
}

const LOAD = `
  SELECT service, count(token) AS running,
    count(*) FILTER (WHERE waits) AS queued,
    round(extract(epoch FROM now() - min(waiting_since) FILTER (WHERE waits)), 1)::float8 AS "oldestWaitSeconds"
  FROM (SELECT *, token IS NULL AND paused_until IS NULL AS waits FROM runs ${EACH_OPEN_STEP} WHERE active) AS steps
  GROUP BY service`;

const RUNS = 'SELECT count(*) AS "activeRuns", count(paused_until) AS "pausedRuns" FROM runs WHERE active';

export interface FleetTotals {
  runsByStatus: Record<string, number>;
  unpublishedEvents: number;
  daySpendUsd: number;
}

/** Read from PostgreSQL and not from the bus, which may have been wiped and counts a paused run's pointer too. */
export class FleetRepository extends Repository {
  async status(): Promise<FleetStatus> {
    const recent = Raw((seenAt) => `${seenAt} > now() - interval '${LEASE_MS} ms'`);
    const live = await this.manager.find(WorkerEntity, { where: { seenAt: recent }, order: { id: 'ASC' } });
    const loads = await query<Load>(this.database, LOAD);
    const services = SERVICES.map((name) => {
      const workers = live
        .filter(({ service }) => service === name)
        .map(({ id, seenAt }) => ({ id, seenAt: seenAt.toISOString() }));
      const { queued = 0, running = 0, oldestWaitSeconds = null } = loads.find(({ service }) => service === name) ?? {};
      // The engine's clock may be ahead of the database's.
      const waited = oldestWaitSeconds === null ? null : Math.max(0, oldestWaitSeconds);
      return { name, replicas: workers.length, workers, queued, running, oldestWaitSeconds: waited };
    });
    const [runs] = await query<Omit<FleetStatus, 'services'>>(this.database, RUNS);
    return { services, activeRuns: runs?.activeRuns ?? 0, pausedRuns: runs?.pausedRuns ?? 0 };
  }

  async totals(): Promise<FleetTotals> {
    const [row] = await query<{ counts: Record<string, number> | null; unpublished: number; spent: number | null }>(
      this.database,
      `SELECT (SELECT json_object_agg(status, count) FROM (SELECT status, count(*) FROM runs GROUP BY 1) runs) AS counts,
       (SELECT count(*) FROM events WHERE position > (SELECT position FROM relay)) AS unpublished,
       (SELECT cost_micro_usd FROM daily_spend WHERE day = (now() AT TIME ZONE 'UTC')::date) AS spent`,
    );
    return {
      runsByStatus: Object.fromEntries(statusSchema.options.map((status) => [status, row?.counts?.[status] ?? 0])),
      unpublishedEvents: Number(row?.unpublished),
      daySpendUsd: (row?.spent ?? 0) / 1e6,
    };
  }

  async noteAlive(id: string, service: string): Promise<void> {
    await this.manager.upsert(WorkerEntity, { id, service, seenAt: () => 'now()' }, ['id']);
  }

  async removeWorker(id: string): Promise<void> {
    await this.manager.delete(WorkerEntity, { id });
  }

  async removeLongGoneWorkers(): Promise<void> {
    await this.manager.delete(WorkerEntity, { seenAt: Raw((seenAt) => `${seenAt} < now() - interval '1 day'`) });
  }
}
