import { unfinished } from '../answer';
import type { Fault, Outcome } from '../executor';
import { checkModel, faultOfStatus } from '../faults';
import type { Work } from '../work';
import { SIGN_IN_REMEDY } from './installation';
import type { AssistantMessage, Message, StreamEvent } from './messages';
import { checkInit, readResult, type Observed } from './outcome';
import type { Spending } from './spending';

/** The model that the CLI names in messages of its own, such as errors. */
const NO_MODEL = '<synthetic>';
/** A shorter wait is the CLI's own back-off, and no word from the service. */
const SHORTEST_RETRY_AFTER_MS = 1000;

/** Follows the CLI's output, counts what it costs, and says when and how the call ends. */
export class Observer<T> {
  readonly seen: Observed = { isInitChecked: false, hasModelReplied: false };
  /** Why the model's latest reply stopped. */
  stopReason: string | undefined;
  hasResult = false;
  private replyId: string | undefined;

  constructor(
    private readonly work: Work<T>,
    private readonly spending: Spending<T>,
  ) {}

  observe(message: Message): Outcome<T> | undefined {
    const { work, seen, spending } = this;
    switch (message.type) {
      case 'system':
        return this.observeSystem(message);
      case 'stream_event':
        return this.observeStream(message.event);
      case 'assistant':
        return this.observeAssistant(message);
      case 'rate_limit_event':
        seen.limitResetsAtMs = (message.rate_limit_info.resetsAt ?? 0) * 1000;
        return undefined;
      case 'result':
        this.hasResult = true;
        if (seen.error) work.meter.reject();
        work.meter.abandon();
        spending.reconcile(message);
        return readResult(message, seen, work.call.answerSchema, work.maxTurns);
    }
  }

  private observeSystem(message: Extract<Message, { type: 'system' }>): Fault | undefined {
    const { work, spending } = this;
    if (message.subtype === 'init') {
      this.seen.isInitChecked = true;
      return checkInit(message, work.call.toolbox.definitions);
    }
    if (message.subtype === 'api_retry') {
      work.meter.reject();
      if (message.error_status === 429) {
        const waitMs = message.retry_delay_ms >= SHORTEST_RETRY_AFTER_MS ? message.retry_delay_ms : undefined;
        return faultOfStatus(429, 'reported by Claude Code', SIGN_IN_REMEDY, waitMs);
      }
      work.note('retry', `Claude Code repeats a request that failed (${message.error_status ?? 'no reply'}).`);
    }
    spending.followCall();
    return undefined;
  }

  private observeStream(event: StreamEvent): Fault | undefined {
    const { meter } = this.work;
    switch (event.type) {
      case 'message_start':
        return this.beginReply(event.message);
      case 'content_block_delta':
        meter.recordDelta(event.delta);
        return undefined;
      case 'message_delta':
        meter.record(event.usage);
        return this.endReply(event.delta.stop_reason ?? undefined);
    }
  }

  private observeAssistant({ message, error }: AssistantMessage): Fault | undefined {
    if (message.model === NO_MODEL) {
      this.seen.error = error ?? undefined;
      return undefined;
    }
    for (const { text } of message.content) this.work.note('model', text ?? '');
    this.seen.hasModelReplied = true;
    // A reply has its stop reason here only when it was not streamed, as after a stream that broke.
    if (!message.stop_reason || message.id === this.replyId) return checkModel(this.work.call.model, message.model);
    const wrongModel = this.beginReply(message);
    const fault = this.endReply(message.stop_reason);
    return wrongModel ?? fault;
  }

  private beginReply({
    id,
    model,
    usage,
  }: Pick<AssistantMessage['message'], 'id' | 'model' | 'usage'>): Fault | undefined {
    const { meter, call } = this.work;
    this.seen.hasModelReplied = true;
    this.replyId = id;
    this.stopReason = undefined;
    meter.reject();
    this.spending.openCall();
    meter.record(usage, model);
    return checkModel(call.model, model);
  }

  private endReply(stopReason: string | undefined): Fault | undefined {
    const { work } = this;
    this.spending.finishCall();
    this.stopReason = stopReason;
    work.turns += 1;
    // The CLI goes on by itself after a truncated reply, and after a refusal, which must not be talked round.
    return stopReason === 'refusal' ? unfinished(stopReason) : undefined;
  }
}
