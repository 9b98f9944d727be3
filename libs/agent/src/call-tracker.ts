import { overBudget } from './cost/allowance';
import { Meter } from './cost/meter';
import type { AgentCall, AgentResult, Fault, Outcome } from './executor';
import { effortFor } from './model-limits';
import { oneLine } from './one-line';
import { describeCall } from './toolbox/describe-call';
import type { ToolResult } from './toolbox/tool';

const DEFAULT_MAX_TURNS = 200;
const NOTICED_WAIT_MS = 500;

/** What every executor needs during one agent call: its deadline, cost, progress, tools and transcript. */
export class CallTracker<T> {
  readonly meter: Meter;
  readonly maxTurns: number;
  turns = 0;
  private allowanceMicroUsd: number;
  private lastTool?: string;
  private largestCallMicroUsd = 0;
  private readonly entries: string[] = [];
  private readonly stopping = new AbortController();
  private stoppedBy: Fault | undefined;

  private constructor(readonly call: AgentCall<T>) {
    this.meter = new Meter(call.model, call.prices);
    this.allowanceMicroUsd = call.allowanceMicroUsd;
    this.maxTurns = call.maxTurns ?? DEFAULT_MAX_TURNS;
  }

  /** `task` has to end soon after the tracker's signal aborts. It may do so by throwing. */
  static async perform<T>(
    call: AgentCall<T>,
    task: (tracker: CallTracker<T>) => Promise<Outcome<T>>,
  ): Promise<AgentResult<T>> {
    const effort = effortFor(call.model, call.effort);
    const tracker = new CallTracker({ ...call, effort });
    if (effort !== call.effort)
      tracker.note('effort', `${call.model} does not take the effort ${call.effort}, so it gets ${effort ?? 'none'}.`);
    const cancel = (): void => tracker.stop({ kind: 'failed', message: 'The agent was stopped before it answered.' });
    const message =
      call.timeoutMessage ??
      `The agent did not finish within ${call.timeoutMs / 1000} seconds. Raise limits.stepMinutes in config.yaml.`;
    const deadline = setTimeout(() => tracker.stop({ kind: 'timed_out', message }), call.timeoutMs);
    call.signal.addEventListener('abort', cancel);
    if (call.signal.aborted) cancel();
    try {
      tracker.signal.throwIfAborted();
      return tracker.conclude(await task(tracker));
    } catch (error) {
      if (tracker.stoppedBy) return tracker.conclude(tracker.stoppedBy);
      throw error;
    } finally {
      clearTimeout(deadline);
      call.signal.removeEventListener('abort', cancel);
    }
  }

  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  get leftMicroUsd(): number {
    return this.allowanceMicroUsd - this.meter.usage.costMicroUsd;
  }

  /** What is left if other steps spend nothing more, whether or not it is set aside yet. */
  get mostLeftMicroUsd(): number {
    return this.call.allowanceMicroUsd - this.meter.usage.costMicroUsd;
  }

  /** Sets money aside for the next model call, and gives all that is then left to spend, which may be less. */
  async reserve(microUsd: number, canWait = true): Promise<number> {
    const { reserve } = this.call;
    if (!reserve) return this.leftMicroUsd;
    const spentMicroUsd = this.meter.usage.costMicroUsd;
    const slow = setTimeout(() => canWait && this.report("waiting for its share of today's budget"), NOTICED_WAIT_MS);
    try {
      const need = { spentMicroUsd, neededMicroUsd: spentMicroUsd + microUsd, canWait };
      this.allowanceMicroUsd = await reserve(need, this.signal);
      return this.leftMicroUsd;
    } finally {
      clearTimeout(slow);
    }
  }

  overBudget(): Fault {
    return overBudget(this.meter.usage.costMicroUsd, this.allowanceMicroUsd);
  }

  stop(fault: Fault): void {
    this.stoppedBy ??= fault;
    this.stopping.abort();
  }

  announceModelCall(largestCallMicroUsd: number): void {
    this.largestCallMicroUsd = largestCallMicroUsd;
    // A quick tool would otherwise never be seen in a run's progress.
    this.report(this.lastTool ? `thinking, after ${this.lastTool}` : 'thinking');
  }

  async useTool(name: string, input: unknown, signal = this.signal): Promise<ToolResult> {
    this.lastTool = oneLine(`${name} ${describeCall(input)}`, 120);
    this.report(this.lastTool);
    const result = await this.call.toolbox.call(name, input, signal);
    this.note(`tool ${oneLine(name, 60)}`, JSON.stringify(input ?? {}));
    this.note(result.isError ? 'error' : 'result', result.content);
    if (result.images?.length) this.note('images', `${result.images.length} shown to the model`);
    return result;
  }

  /** The text is indented, so that none of it can pass for a heading. */
  note(heading: string, text: string): void {
    if (text.trim()) this.entries.push(`[${heading}]\n${text.trimEnd().replace(/^/gm, '  ')}\n`);
  }

  private report(activity: string): void {
    this.call.onProgress({ activity, usage: this.meter.usage, largestCallMicroUsd: this.largestCallMicroUsd });
  }

  private conclude(outcome: Outcome<T>): AgentResult<T> {
    this.meter.abandon();
    if (outcome.kind === 'ok') this.note('answer', JSON.stringify(outcome.answer, null, 2));
    else this.note(outcome.kind, outcome.message);
    return { ...outcome, usage: this.meter.usage, turns: this.turns, transcript: this.entries.join('\n') };
  }
}
