import { log } from './log';

/** Runs a task on an interval and on demand, never twice at once. A failure is logged and the next turn goes on. */
export class PeriodicTask {
  private timer?: NodeJS.Timeout;
  private running?: Promise<void>;
  private again = false;

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly task: () => Promise<void>,
  ) {}

  start(): void {
    this.timer = setInterval(() => this.wake(), this.intervalMs);
    this.wake();
  }

  wake(): void {
    if (!this.timer) return;
    this.again = true;
    this.running ??= this.drain();
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.running;
  }

  private async drain(): Promise<void> {
    while (this.again && this.timer) {
      this.again = false;
      await this.task().catch((error: unknown) => log.warn({ err: error }, `${this.name} failed`));
    }
    this.running = undefined;
  }
}
