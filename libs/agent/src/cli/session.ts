import { once } from 'node:events';
import type { Outcome } from '../executor';
import type { ToolResult } from '../toolbox/tool';
import type { CallTracker } from '../call-tracker';

/** One run of a CLI. Its process, its requests and its tool calls can each end it; the first does. */
export class Session<T> {
  private readonly over = new AbortController();
  private readonly pending = new Set<Promise<unknown>>();
  private ending: { outcome: Outcome<T> } | { error: unknown } | undefined;

  constructor(readonly tracker: CallTracker<T>) {
    tracker.signal.throwIfAborted();
    tracker.signal.addEventListener('abort', () => this.fail(tracker.signal.reason));
  }

  get signal(): AbortSignal {
    return this.over.signal;
  }

  end(outcome: Outcome<T>): void {
    this.ending ??= { outcome };
    this.over.abort();
  }

  fail(error: unknown): void {
    this.ending ??= { error };
    this.over.abort();
  }

  async ended(): Promise<void> {
    if (!this.signal.aborted) await once(this.signal, 'abort');
  }

  /** Once the session is over the CLI gets no reply: even an error would let it carry on. */
  async handle<R>(task: () => Promise<R>): Promise<R> {
    if (!this.ending) {
      const running = task();
      this.pending.add(running);
      try {
        const result = await running;
        if (!this.signal.aborted) return result;
      } catch (error) {
        this.fail(error);
      } finally {
        this.pending.delete(running);
      }
    }
    return new Promise(() => undefined);
  }

  readonly useTool = (name: string, input: unknown): Promise<ToolResult> =>
    this.handle(() => this.tracker.useTool(name, input, this.signal));

  /** No tool may still be writing, and no call be uncounted, when the caller looks at the result. */
  async outcome(): Promise<Outcome<T>> {
    await this.ended();
    await Promise.allSettled(this.pending);
    if (this.ending && 'outcome' in this.ending) return this.ending.outcome;
    throw this.ending?.error;
  }
}
