import { Bus, log, Pulse } from '@andon/bus';
import { HEARTBEAT_MS, subjects, type Heartbeat } from '@andon/protocol';
import { Database } from '@andon/store';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { ENGINE } from './orders';
import { RunLog } from './run-log';
import { SWEEP_MS, Sweeper, type Watched } from './sweeper';
import { WorkQueue } from './work-queue';

const ACTIVE_RUNS = `
  SELECT runs.id, step, runs.service, runs.token, progress, patience_ms AS "patienceMs",
    paused_until IS NOT NULL AS paused, paused_until <= now() AS "pauseOver",
    expires_at IS NULL OR least(expires_at, overdue_at) < now() AS "leaseOver",
    extract(epoch FROM now() - waiting_since)::float8 * 1000 AS "waitedMs",
    extract(epoch FROM now() - seen.at)::float8 * 1000 AS "silentMs"
  FROM runs LEFT JOIN leases ON run_id = runs.id AND leases.token = runs.token
    LEFT JOIN (SELECT service, max(seen_at) AS at FROM workers GROUP BY service) seen ON seen.service = runs.service
  WHERE active ORDER BY waiting_since`;

/** Sweeps the real database and bus, once a second. */
@Injectable()
export class Deadlines implements OnModuleDestroy {
  private readonly pulse: Pulse;
  private readonly worker = `${hostname()}-${process.pid}-${randomUUID().slice(0, 8)}`;
  private beats = 0;

  constructor(
    private readonly database: Database,
    bus: Bus,
    runs: RunLog,
    queue: WorkQueue,
  ) {
    const sweeper = new Sweeper(runs, {
      nowMs: () => Date.now(),
      beat: () => bus.ask(subjects.heartbeats(ENGINE), this.heartbeat(), HEARTBEAT_MS),
      watched: () => database.rows<Watched>(ACTIVE_RUNS),
      queued: () => queue.queued(),
      resend: (pointers) => queue.resend(pointers),
      misfired: (runId, error) => log.error({ err: error, runId }, 'A deadline could not be fired'),
    });
    this.pulse = new Pulse('Sweeping deadlines', SWEEP_MS, () => sweeper.sweep());
  }

  /** Call it once the engine listens, since a sweep begins with a heartbeat to itself. */
  async start(): Promise<void> {
    await this.database.rows(`DELETE FROM workers WHERE seen_at < now() - interval '1 day'`);
    this.pulse.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.pulse.stop();
    await this.database.rows('DELETE FROM workers WHERE id = $1', [this.worker]).catch((error) => log.debug(error));
  }

  private heartbeat(): Heartbeat {
    return { worker: this.worker, beat: ++this.beats, steps: [] };
  }
}
