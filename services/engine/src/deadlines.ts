import { Bus, log, Pulse } from '@andon/bus';
import { HEARTBEAT_MS, LEASE_MS, subjects, type Heartbeat } from '@andon/protocol';
import type { StepService } from '@andon/run';
import { Database, readProgress } from '@andon/store';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Outbox, workMessage } from './outbox';
import { ENGINE, RunLog } from './run-log';

const SWEEP_MS = 1000;
const REISSUE_AFTER_MS = 3000;

interface Waiting {
  id: string;
  seq: number;
  step: number;
  service: StepService;
  token: number | null;
  paused: boolean;
  pauseOver: boolean | null;
  leaseOver: boolean;
  patienceMs: number;
  waitedMs: number;
  /** Since the service last showed a sign of life. Null if it never has. */
  silentMs: number | null;
}

const ACTIVE_RUNS = `
  SELECT runs.id, seq, step, runs.service, runs.token, patience_ms AS "patienceMs",
    paused_until IS NOT NULL AS paused, paused_until <= now() AS "pauseOver",
    expires_at IS NULL OR least(expires_at, overdue_at) < now() AS "leaseOver",
    extract(epoch FROM now() - waiting_since)::float8 * 1000 AS "waitedMs",
    extract(epoch FROM now() - (SELECT max(seen_at) FROM workers WHERE service = runs.service))::float8 * 1000 AS "silentMs"
  FROM runs LEFT JOIN leases ON run_id = runs.id AND leases.token = runs.token
  WHERE active`;

/** Every deadline is a row, so any engine can fire it, whichever engine set it. */
@Injectable()
export class Deadlines implements OnModuleDestroy {
  private readonly pulse = new Pulse('Sweeping deadlines', SWEEP_MS, () => this.sweep());
  private readonly worker = `${ENGINE}-${randomUUID()}`;
  private lastSweepMs = 0;
  private listeningSinceMs = 0;

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly runs: RunLog,
    private readonly outbox: Outbox,
  ) {}

  /** Call it once the engine listens, since a sweep begins with a heartbeat to itself. */
  async start(): Promise<void> {
    await this.database.rows(`DELETE FROM workers WHERE seen_at < now() - interval '1 day'`);
    this.pulse.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.pulse.stop();
  }

  private async sweep(): Promise<void> {
    // Silence proves nothing about a worker while the engine itself was down, asleep or cut off. Its own heartbeat,
    // sent through the bus and into the database, shows that others' could have arrived.
    await this.bus.ask(subjects.heartbeats(ENGINE), { worker: this.worker, steps: [] } satisfies Heartbeat);
    const nowMs = Date.now();
    if (nowMs - this.lastSweepMs > LEASE_MS - 2 * HEARTBEAT_MS) this.listeningSinceMs = nowMs;
    this.lastSweepMs = nowMs;

    for (const run of await this.database.rows<Waiting>(ACTIVE_RUNS)) {
      await this.attend(run, nowMs - this.listeningSinceMs).catch((error: unknown) =>
        log.error({ err: error, runId: run.id }, 'A deadline could not be fired'),
      );
    }
  }

  private async attend(run: Waiting, listenedMs: number): Promise<unknown> {
    const { id, step, token } = run;
    if (run.paused) return run.pauseOver && this.runs.execute(id, ENGINE, () => ({ type: 'resume' }));
    if (token !== null) {
      if (!run.leaseOver || listenedMs < LEASE_MS) return undefined;
      return this.runs.execute(id, ENGINE, async (sql) => {
        return { type: 'lose', token, lastReport: (await readProgress(sql, id, token))?.spend };
      });
    }
    // A service that beats is alive, however long its queue and however short the limit.
    const silentMs = Math.min(run.silentMs ?? Infinity, listenedMs);
    if (run.waitedMs > run.patienceMs && silentMs > Math.max(run.patienceMs, 2 * HEARTBEAT_MS)) {
      return this.runs.execute(id, ENGINE, () => ({ type: 'giveUp', step }));
    }
    if (run.waitedMs < REISSUE_AFTER_MS) return undefined;
    return this.outbox.publish([workMessage(run.service, { runId: id, step }, run.seq)]);
  }
}
