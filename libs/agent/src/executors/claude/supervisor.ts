import { EventEmitter, once } from 'node:events';
import { isFinished } from '../../answer';
import { startCli, type Invocation } from '../../cli/cli-process';
import type { Session } from '../../cli/session';
import { TOOL_PREFIX } from '../../cli/tool-server';
import type { Outcome } from '../../executor';
import { outOfTurns, idleTimeout } from '../../faults';
import { oneLine } from '../../one-line';
import type { ToolResult } from '../../toolbox/tool';
import { parseMessage, type AssistantMessage } from './messages';
import { OutputReader } from './output-reader';
import { ANSWER_TOOL } from './outcome';
import type { CliBudget } from './budget';

/** Longer than the CLI's own watch over its stream, so that it gets to retry first. */
const IDLE_TIMEOUT_MS = 10 * 60_000;

/** For a CLI that has printed its result to put its own files in order. */
const GRACE_MS = 1000;

const CUT_OFF: ToolResult = { isError: true, content: 'Your reply did not finish, so this call was not run.' };

/** Runs the CLI until the first of: its result, a fault, a deadline, its exit. */
export class Supervisor<T> {
  private readonly reader: OutputReader<T>;
  private readonly output = new EventEmitter().setMaxListeners(0);
  private idle: NodeJS.Timeout | undefined;
  /** While the CLI waits for Andon, its silence is no fault. */
  private waits = 0;

  constructor(
    private readonly session: Session<T>,
    private readonly budget: CliBudget<T>,
  ) {
    this.reader = new OutputReader(session.tracker, budget);
  }

  async run(invocation: Invocation): Promise<Outcome<T>> {
    const { session, reader } = this;
    session.signal.throwIfAborted();
    const cli = startCli(invocation, (line) => this.read(line));
    const { idleTimeoutMs = IDLE_TIMEOUT_MS } = session.tracker.call;
    this.idle = setTimeout(() => this.waits || session.end(idleTimeout('Claude Code', idleTimeoutMs)), idleTimeoutMs);
    void cli.ended.then((how) => {
      const message = `Claude Code ended without a result (${oneLine(how, 500)}). Check it with "claude doctor".`;
      session.end({ kind: reader.seen.isInitChecked ? 'failed' : 'unavailable', message });
    });

    await session.ended();
    clearTimeout(this.idle);
    this.idle = undefined;
    // Asked to stop in mid-work, the CLI drops its tool call and turns to the model again. So it is not asked.
    await cli.end(reader.hasResult ? GRACE_MS : 0);
    return session.outcome();
  }

  /** The CLI's next model call waits for this result, which makes this the place to check the budget beforehand. */
  readonly useTool = (name: string, input: unknown): Promise<ToolResult> =>
    this.session.handle(async () => {
      const { tracker, signal } = this.session;
      // The CLI starts tools while the reply still streams, before its cost and stop reason are known.
      while (tracker.meter.isOpen) await once(this.output, 'message', { signal });
      signal.throwIfAborted();
      const result = isFinished(this.reader.stopReason)
        ? await this.waitFor(tracker.useTool(name, input, signal))
        : CUT_OFF;
      const { turns, maxTurns } = tracker;
      const fault = turns >= maxTurns ? outOfTurns(maxTurns) : await this.waitFor(this.budget.approveNextCall(result));
      if (fault) this.session.end(fault);
      return result;
    });

  private waitFor<Result>(running: Promise<Result>): Promise<Result> {
    this.waits += 1;
    return running.finally(() => {
      this.waits -= 1;
      this.idle?.refresh();
    });
  }

  /** Lines that follow the end decide nothing, but a call that the CLI began before it died is still charged. */
  private read(line: string): void {
    this.idle?.refresh();
    const message = parseMessage(line);
    if (!message) return;
    try {
      const outcome = this.reader.observe(message);
      if (outcome) return this.session.end(outcome);
      if (message.type === 'assistant') this.recordToolsNotHeld(message);
      this.output.emit('message');
    } catch (error) {
      this.session.fail(error);
    }
  }

  /** The CLI rejects these by itself. The toolbox still has to hear of them, to record the refusal. */
  private recordToolsNotHeld({ message }: AssistantMessage): void {
    const { tracker, signal } = this.session;
    for (const { type, name = '', input } of message.content) {
      const tool = name.startsWith(TOOL_PREFIX) ? name.slice(TOOL_PREFIX.length) : name;
      const isHeld = tracker.call.toolbox.definitions.some((definition) => definition.name === tool);
      if (type === 'tool_use' && tool !== ANSWER_TOOL && !isHeld)
        void this.session.handle(() => this.waitFor(tracker.useTool(tool, input, signal)));
    }
  }
}
