import Anthropic, { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk';
import type { Fault } from '../../executor';
import { idleTimeout } from '../../faults';
import {
  type Access,
  causeOf,
  DROPPED_CONNECTION,
  faultOfError,
  isTransient,
  noReply,
  retryAfterMsOf,
} from '../../service-error';
import type { CallTracker } from '../../call-tracker';

export type Sent = { message: Anthropic.Message } | { fault: Fault; recovery?: 'retry' | 'start_over' };

const ACCESS: Access = { loginRemedy: 'Set a valid ANTHROPIC_API_KEY.', urlSetting: 'ANTHROPIC_BASE_URL' };
const STATUS_OF_STREAM_ERROR: Record<string, number> = { rate_limit_error: 429, invalid_request_error: 400 };

/** One streamed request, charged to the tracker's meter however it ends. */
export async function send<T>(
  client: Anthropic,
  request: Anthropic.MessageStreamParams,
  promptTokens: number,
  tracker: CallTracker<T>,
): Promise<Sent> {
  const { meter, signal } = tracker;
  meter.open(promptTokens);
  try {
    const message = await client.messages
      .stream(request, { signal })
      .on('streamEvent', (event) => {
        if (event.type === 'message_start') meter.record(event.message.usage, event.message.model);
        if (event.type === 'message_delta') meter.record(event.usage);
        if (event.type === 'content_block_delta') meter.recordDelta(event.delta);
      })
      .finalMessage();
    meter.finish();
    tracker.turns += 1;
    return { message };
  } catch (error) {
    signal.throwIfAborted();
    if (wasRejected(error)) meter.reject();
    else meter.abandon();
    return classify(error, client);
  }
}

function wasRejected(error: unknown): boolean {
  if (error instanceof APIConnectionTimeoutError) return false;
  if (error instanceof APIConnectionError) return !DROPPED_CONNECTION.test(causeOf(error));
  return error instanceof APIError;
}

function classify(error: unknown, client: Anthropic): Sent {
  const withoutKey = (text: string): string => (client.apiKey ? text.replaceAll(client.apiKey, '[key]') : text);
  if (error instanceof APIConnectionTimeoutError) {
    return { fault: idleTimeout("The model's service", client.timeout), recovery: 'retry' };
  }
  if (!(error instanceof APIError) || error instanceof APIConnectionError) {
    return { fault: noReply(withoutKey(causeOf(error)), ACCESS), recovery: 'retry' };
  }
  const failure = error as APIError;
  const status = failure.status ?? STATUS_OF_STREAM_ERROR[failure.type ?? ''] ?? 529;
  const detail = withoutKey(failure.apiMessage ?? failure.message);
  const codes = [failure.type, failure.errorCode];
  const said = { status, message: detail, codes, retryAfterMs: retryAfterMsOf(failure.headers?.get('retry-after')) };
  const fault = faultOfError(said, ACCESS);
  if (status === 413 || /prompt is too long/i.test(detail)) return { fault, recovery: 'start_over' };
  return isTransient(said) ? { fault, recovery: 'retry' } : { fault };
}
