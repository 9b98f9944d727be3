import { HEARTBEAT_MS, LEASE_MS, type Progress } from '@andon/protocol';
import type { Command, StepService } from '@andon/run';
import type { Pointer } from './batch';
import { ENGINE, move, onBoard } from './orders';
import type { RunLog } from './run-log';

export const SWEEP_MS = 1000;
/** A younger step's pointer may still be on its way. */
const REISSUE_AFTER_MS = 2000;
/** After a longer gap between sweeps, workers' beats may have gone unheard. */
const DEAF_MS = LEASE_MS / 2;

/** An active run, with its deadlines as the database's clock sees them. */
export interface Watched {
  id: string;
  step: number;
  service: StepService;
  token: number | null;
  progress: string | null;
  paused: boolean;
  pauseOver: boolean | null;
  leaseOver: boolean;
  patienceMs: number;
  waitedMs: number;
  /** Since the service last showed a sign of life. Null if it never has. */
  silentMs: number | null;
}

export interface Lookout {
  nowMs(): number;
  /** Sends a heartbeat through the bus and into the database, and throws unless it arrives. */
  beat(): Promise<unknown>;
  watched(): Promise<Watched[]>;
  queued(): Promise<Map<string, number>>;
  resend(pointers: Pointer[]): Promise<void>;
  misfired(runId: string, error: unknown): void;
}

export const spendIn = (progress: string | null | undefined): Progress['spend'] =>
  progress ? (JSON.parse(progress) as Progress).spend : undefined;

function commandDue(run: Watched, listenedMs: number): Command | undefined {
  if (run.paused) return run.pauseOver ? { type: 'resume' } : undefined;
  if (run.token !== null) {
    if (!run.leaseOver || listenedMs < LEASE_MS) return undefined;
    return { type: 'lose', token: run.token, lastReport: spendIn(run.progress) };
  }
  // A service that beats is alive, however long its queue and however short the limit.
  const silentMs = Math.min(run.silentMs ?? Infinity, listenedMs);
  const unreachable = run.waitedMs > run.patienceMs && silentMs > Math.max(run.patienceMs, 2 * HEARTBEAT_MS);
  return unreachable ? { type: 'giveUp', step: run.step } : undefined;
}

/** Every deadline is a row, so any engine can fire it, whichever engine set it. */
export class Sweeper {
  private lastSweepMs = -Infinity;
  private listeningSinceMs = 0;

  constructor(
    private readonly runs: RunLog,
    private readonly lookout: Lookout,
  ) {}

  async sweep(): Promise<void> {
    // Silence proves nothing about a worker while the engine itself was down, asleep or cut off. Its own heartbeat
    // shows that others' could have arrived.
    await this.lookout.beat();
    const rows = await this.lookout.watched();
    const nowMs = this.lookout.nowMs();
    if (nowMs - this.lastSweepMs > DEAF_MS) this.listeningSinceMs = nowMs;
    this.lastSweepMs = nowMs;

    const waiting: Watched[] = [];
    const firing = (await this.runs.submit(onBoard(rows))).map(async (run) => {
      const command = commandDue(run, nowMs - this.listeningSinceMs);
      if (command) await this.runs.submit(move(run.id, ENGINE, command)).catch((e) => this.lookout.misfired(run.id, e));
      else if (run.token === null && !run.paused && run.waitedMs > REISSUE_AFTER_MS) waiting.push(run);
    });
    await Promise.all(firing);
    await this.reissue(waiting);
  }

  /** Any pointer serves any step of its service, so only their number matters. */
  private async reissue(waiting: readonly Watched[]): Promise<void> {
    const queued = await this.lookout.queued();
    const lacking = waiting.filter(({ service }) => {
      const left = queued.get(service) ?? 0;
      queued.set(service, left - 1);
      return left <= 0;
    });
    if (lacking.length > 0)
      await this.lookout.resend(lacking.map(({ id, step, service }) => ({ runId: id, step, service })));
  }
}
