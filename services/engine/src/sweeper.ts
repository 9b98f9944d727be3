import { HEARTBEAT_MS, LEASE_MS } from '@andon/protocol';
import type { Command } from '@andon/run';
import { parseProgress, type StepDeadlines } from '@andon/store';
import type { Pointer } from './batch';
import { ENGINE, systemCommand, onlyActive } from './operations';
import type { RunLog } from './run-log';

export const SWEEP_MS = 1000;
/** A younger step's pointer may still be on its way. */
const REISSUE_AFTER_MS = 2000;
/** After a longer gap between sweeps, workers' beats may have gone unheard. */
const MAX_SWEEP_GAP_MS = LEASE_MS / 2;

export interface SweeperIo {
  nowMs(): number;
  /** Sends a heartbeat through the bus and into the database, and throws unless it arrives. */
  beat(): Promise<unknown>;
  deadlines(): Promise<StepDeadlines[]>;
  queued(): Promise<Map<string, number>>;
  resend(pointers: Pointer[]): Promise<void>;
  onError(runId: string, error: unknown): void;
}

function commandDue(step: StepDeadlines, listenedMs: number): Command | undefined {
  // A step goes on while another has paused its run.
  if (step.token !== null) {
    if (!step.leaseOver || listenedMs < LEASE_MS) return undefined;
    return { type: 'lose', token: step.token, lastReport: parseProgress(step.progress)?.spend };
  }
  if (step.paused) return step.pauseOver ? { type: 'resume' } : undefined;
  // A service that beats is alive, however long its queue and however short the limit.
  const silentMs = Math.min(step.silentMs ?? Infinity, listenedMs);
  const unreachable = step.waitedMs > step.unreachableMs && silentMs > Math.max(step.unreachableMs, 2 * HEARTBEAT_MS);
  return unreachable ? { type: 'giveUp', step: step.step } : undefined;
}

/** Every deadline is a row, so any engine can fire it, whichever engine set it. */
export class Sweeper {
  private lastSweepMs = -Infinity;
  private listeningSinceMs = 0;

  constructor(
    private readonly runs: RunLog,
    private readonly io: SweeperIo,
  ) {}

  async sweep(): Promise<void> {
    // Silence proves nothing about a worker while the engine itself was down, asleep or cut off. Its own heartbeat
    // shows that others' could have arrived.
    await this.io.beat();
    const rows = await this.io.deadlines();
    const nowMs = this.io.nowMs();
    if (nowMs - this.lastSweepMs > MAX_SWEEP_GAP_MS) this.listeningSinceMs = nowMs;
    this.lastSweepMs = nowMs;

    const waiting: StepDeadlines[] = [];
    const firing = (await this.runs.submit(onlyActive(rows))).map(async (step) => {
      const command = commandDue(step, nowMs - this.listeningSinceMs);
      if (command)
        await this.runs.submit(systemCommand(step.id, ENGINE, command)).catch((e) => this.io.onError(step.id, e));
      else if (step.token === null && !step.paused && step.waitedMs > REISSUE_AFTER_MS) waiting.push(step);
    });
    await Promise.all(firing);
    await this.reissue(waiting);
  }

  /** Any pointer serves any step of its service, so only their number matters. */
  private async reissue(waiting: readonly StepDeadlines[]): Promise<void> {
    const queued = await this.io.queued();
    const lacking = waiting.filter(({ service }) => {
      const left = queued.get(service) ?? 0;
      queued.set(service, left - 1);
      return left <= 0;
    });
    if (lacking.length > 0)
      await this.io.resend(lacking.map(({ id, step, service }) => ({ runId: id, step, service })));
  }
}
