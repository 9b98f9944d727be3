import type { AllowanceRequest, Lease } from '@andon/run';
import pLimit from 'p-limit';

const ASK_AGAIN_MS = 1000;

export type Need = Omit<AllowanceRequest, 'ordinal'>;

export interface AllowanceSource {
  /** Gives the lease as it then stands, or nothing if no engine answered. Throws once the lease is gone. */
  ask(request: AllowanceRequest): Promise<Lease | undefined>;
  /** Throws when the signal aborts. */
  wait(ms: number, signal: AbortSignal): Promise<unknown>;
}

/** What one try of a step may spend. It starts small, and the engine adds to it while the limits allow. */
export class Allowance {
  private readonly queue = pLimit(1);
  /** While a request is unanswered, the engine may have taken back what was not spent. */
  private isSettled = true;

  constructor(
    private lease: Lease,
    private readonly runLeftMicroUsd: number,
    private readonly source: AllowanceSource,
  ) {}

  /** Gives the allowance, which is below the need only if the run's or the day's limit does not cover that. */
  cover(need: Need, signal: AbortSignal): Promise<number> {
    return this.queue(() => this.settle(need, signal));
  }

  private async settle(need: Need, signal: AbortSignal): Promise<number> {
    const enough = Math.min(need.neededMicroUsd, this.runLeftMicroUsd);
    if (this.isSettled && this.lease.allowanceMicroUsd >= enough) return this.lease.allowanceMicroUsd;
    for (this.isSettled = false; !this.isSettled;) {
      signal.throwIfAborted();
      const ordinal = (this.lease.lastRequest?.ordinal ?? 0) + 1;
      this.lease = (await this.source.ask({ ...need, ordinal })) ?? this.lease;
      const answered = this.lease.lastRequest;
      if (answered?.ordinal !== ordinal || answered.waiting) await this.source.wait(ASK_AGAIN_MS, signal);
      // The answer may be to an earlier request, which was given up before it arrived.
      else this.isSettled = answered.neededMicroUsd === need.neededMicroUsd;
    }
    return this.lease.allowanceMicroUsd;
  }
}
