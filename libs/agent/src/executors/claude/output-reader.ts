import type { Fault, Outcome } from '../../executor';
import { checkModel } from '../../faults';
import { fallbackModelIn, refused, type StopDetails } from '../../refusal';
import { faultOfError } from '../../service-error';
import type { CallTracker } from '../../call-tracker';
import { ACCESS } from './installation';
import type { AssistantMessage, Message, StreamEvent } from './messages';
import { checkInit, readResult, type Observed } from './outcome';
import type { CliBudget } from './budget';

/** The model that the CLI names in messages of its own, such as errors. */
const NO_MODEL = '<synthetic>';
/** The CLI's own back-off is shorter. It is sat out, because only the last failure tells a rate limit from a spend limit. */
const SHORTEST_PAUSE_MS = 3000;

/** Follows the CLI's output, counts what it costs, and says when and how the call ends. */
export class OutputReader<T> {
  readonly seen: Observed = { isInitChecked: false, hasModelReplied: false };
  /** Why the model's latest reply stopped. */
  stopReason: string | undefined;
  hasResult = false;
  private replyId: string | undefined;

  constructor(
    private readonly tracker: CallTracker<T>,
    private readonly budget: CliBudget<T>,
  ) {}

  observe(message: Message): Outcome<T> | undefined {
    const { tracker, seen, budget } = this;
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
        if (seen.error) tracker.meter.reject();
        tracker.meter.abandon();
        budget.reconcile(message);
        return readResult(message, seen, tracker.call.answerSchema, tracker.maxTurns);
    }
  }

  private observeSystem(message: Extract<Message, { type: 'system' }>): Fault | undefined {
    const { tracker, budget } = this;
    if (message.subtype === 'init') {
      this.seen.isInitChecked = true;
      return checkInit(message, tracker.call.toolbox.definitions);
    }
    if (message.subtype === 'api_retry') {
      tracker.meter.reject();
      const { error_status: status, retry_delay_ms: retryAfterMs } = message;
      if (status === 429 && retryAfterMs >= SHORTEST_PAUSE_MS)
        return faultOfError({ status, message: 'reported by Claude Code', retryAfterMs }, ACCESS);
      tracker.note('retry', `Claude Code repeats a request that failed (${message.error_status ?? 'no reply'}).`);
    }
    budget.followCall();
    return undefined;
  }

  private observeStream(event: StreamEvent): Fault | undefined {
    const { meter } = this.tracker;
    switch (event.type) {
      case 'message_start':
        return this.beginReply(event.message);
      case 'content_block_delta':
        meter.recordDelta(event.delta);
        return undefined;
      case 'message_delta':
        meter.record(event.usage);
        return this.endReply(event.delta.stop_reason ?? undefined, event.delta.stop_details);
    }
  }

  private observeAssistant({ message, error }: AssistantMessage): Fault | undefined {
    if (message.model === NO_MODEL) {
      this.seen.error = error ?? undefined;
      return undefined;
    }
    for (const { text } of message.content) this.tracker.note('model', text ?? '');
    this.seen.hasModelReplied = true;
    const model = fallbackModelIn(message.content) ?? message.model;
    // A reply has its stop reason here only when it was not streamed, as after a stream that broke.
    if (!message.stop_reason || message.id === this.replyId) return checkModel(this.tracker.call.model, model);
    const wrongModel = this.beginReply({ ...message, model });
    const fault = this.endReply(message.stop_reason, message.stop_details);
    return wrongModel ?? fault;
  }

  private beginReply(reply: Pick<AssistantMessage['message'], 'id' | 'model' | 'usage'>): Fault | undefined {
    const { id, model, usage } = reply;
    const { meter, call } = this.tracker;
    this.seen.hasModelReplied = true;
    this.replyId = id;
    this.stopReason = undefined;
    meter.reject();
    this.budget.openCall();
    meter.record(usage, model);
    return checkModel(call.model, model);
  }

  private endReply(stopReason: string | undefined, details: StopDetails): Fault | undefined {
    const { tracker } = this;
    this.budget.finishCall();
    this.stopReason = stopReason;
    tracker.turns += 1;
    // The CLI goes on by itself after a truncated reply, and after a refusal, which must not be talked round.
    return stopReason === 'refusal' ? refused(details) : undefined;
  }
}
