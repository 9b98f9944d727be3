import { EventEmitter, once } from 'node:events';
import { isFinished } from '../../answer';
import { startCli, type Invocation } from '../../cli/cli-process';
import type { Outcome } from '../../executor';
import { outOfTurns, idleTimeout } from '../../faults';
import { oneLine } from '../../one-line';
import type { ToolResult } from '../../toolbox/tool';
import type { CallTracker } from '../../call-tracker';
import { parseMessage, type AssistantMessage } from './messages';
import { OutputReader } from './output-reader';
import { ANSWER_TOOL } from './outcome';
import type { CliBudget } from './budget';
import { TOOL_PREFIX } from '../../cli/tool-server';

/** Longer than the CLI's own watch over its stream, so that it gets to retry first. */
const IDLE_TIMEOUT_MS = 10 * 60_000;

/** For a CLI that has printed its result to put its own files in order. */
const GRACE_MS = 1000;

const CUT_OFF: ToolResult = { isError: true, content: 'Your reply did not finish, so this call was not run.' };

/** Runs the CLI until the first of: its result, a fault, a deadline, its exit. */
export class Supervisor<T> {
  private readonly reader: OutputReader<T>;
  private readonly output = new EventEmitter().setMaxListeners(0);
  private readonly over = new AbortController();
  private readonly toolCalls = new Set<Promise<unknown>>();
  private ending: { outcome: Outcome<T> } | { error: unknown } | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly work: CallTracker<T>,
    private readonly budget: CliBudget<T>,
  ) {
    this.reader = new OutputReader(work, budget);
  }

  async run(invocation: Invocation): Promise<Outcome<T>> {
    const { signal, call } = this.work;
    signal.throwIfAborted();
    signal.addEventListener('abort', () => this.end({ error: signal.reason }));
    const cli = startCli(invocation, (line) => this.read(line));
    const idleTimeoutMs = call.idleTimeoutMs ?? IDLE_TIMEOUT_MS;
    this.idle = setTimeout(() => {
      if (this.toolCalls.size === 0) this.end({ outcome: idleTimeout('Claude Code', idleTimeoutMs) });
    }, idleTimeoutMs);
    void cli.ended.then((how) => {
      const kind = this.reader.seen.isInitChecked ? 'failed' : 'unavailable';
      const message = `Claude Code ended without a result (${oneLine(how, 500)}). Check it with "claude doctor".`;
      this.end({ outcome: { kind, message } });
    });

    await once(this.over.signal, 'abort');
    clearTimeout(this.idle);
    // Asked to stop in mid-work, the CLI drops its tool call and turns to the model again. So it is not asked.
    await cli.end(this.reader.hasResult ? GRACE_MS : 0);
    // No tool may still be writing when the caller looks at the workspace.
    await Promise.allSettled(this.toolCalls);
    if (this.ending && 'outcome' in this.ending) return this.ending.outcome;
    throw this.ending?.error;
  }

  /** Once the call is over the CLI gets no reply: even an error would let it ask the model again before it ends. */
  async useTool(name: string, input: unknown): Promise<ToolResult> {
    const result = await this.answerTool(name, input).catch((error: unknown) => this.end({ error }));
    return result && !this.ending ? result : new Promise(() => undefined);
  }

  /** The CLI's next model call waits for this result, which makes this the place to check the budget beforehand. */
  private async answerTool(name: string, input: unknown): Promise<ToolResult> {
    const { signal } = this.over;
    // The CLI starts tools while the reply still streams, before its cost and stop reason are known.
    while (this.work.meter.isOpen) await once(this.output, 'message', { signal });
    signal.throwIfAborted();
    const result = isFinished(this.reader.stopReason)
      ? await this.track(this.work.useTool(name, input, signal))
      : CUT_OFF;
    const { turns, maxTurns } = this.work;
    const fault = turns >= maxTurns ? outOfTurns(maxTurns) : await this.track(this.budget.approveNextCall(result));
    if (fault) this.end({ outcome: fault });
    return result;
  }

  /** While the CLI waits for Andon, its silence is no fault. */
  private track<Result>(running: Promise<Result>): Promise<Result> {
    this.toolCalls.add(running);
    void running
      .catch((error: unknown) => this.end({ error }))
      .finally(() => {
        this.toolCalls.delete(running);
        if (!this.ending) this.idle?.refresh();
      });
    return running;
  }

  private read(line: string): void {
    // Lines that follow the end decide nothing, but a call that the CLI began before it died is still charged.
    if (!this.ending) this.idle?.refresh();
    const message = parseMessage(line);
    if (!message) return;
    try {
      const outcome = this.reader.observe(message);
      if (outcome) return this.end({ outcome });
      if (message.type === 'assistant' && !this.ending) this.recordToolsNotHeld(message);
      this.output.emit('message');
    } catch (error) {
      this.end({ error });
    }
  }

  /** The CLI turns these away by itself. The toolbox still has to hear of them, to record the refusal. */
  private recordToolsNotHeld({ message }: AssistantMessage): void {
    for (const { type, name = '', input } of message.content) {
      const tool = name.startsWith(TOOL_PREFIX) ? name.slice(TOOL_PREFIX.length) : name;
      const isHeld = this.work.call.toolbox.definitions.some((definition) => definition.name === tool);
      if (type === 'tool_use' && tool !== ANSWER_TOOL && !isHeld)
        void this.track(this.work.useTool(tool, input, this.over.signal));
    }
  }

  private end(ending: NonNullable<typeof this.ending>): void {
    this.ending ??= ending;
    this.over.abort();
  }
}
