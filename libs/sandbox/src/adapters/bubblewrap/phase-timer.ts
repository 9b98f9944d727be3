/** Calls `expire` when the current phase outlasts its time. */
export class PhaseTimer {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly phasesMs: number[],
    private readonly expire: () => void,
  ) {
    this.advance();
  }

  /** Starts the next phase. The last one cannot be started again. */
  advance(): void {
    const ms = this.phasesMs.shift();
    if (ms === undefined) return;
    this.stop();
    this.timer = setTimeout(this.expire, Math.min(ms, 2 ** 31 - 1));
  }

  stop(): void {
    clearTimeout(this.timer);
  }
}
