import { dispatcherOf } from '@andon/egress/dispatcher';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Dispatcher } from 'undici';
import { isFinished, unfinished } from '../answer';
import type { Session } from '../cli/session';
import { FEWEST_OUTPUT_TOKENS } from '../cost/allowance';
import { estimateTokens } from '../cost/meter';
import { reserveReply } from '../cost/reply-limit';
import type { Fault } from '../executor';
import { checkModel, outOfTurns, idleTimeout } from '../faults';
import { faultOfError, isTransient, noReply, retryAfterMsOf, type ServiceError } from '../service-error';
import { MOST_TOKENS_OF_IMAGE } from '../toolbox/image-tokens';
import { parseJson, type Json } from '../json';
import { errorIn, eventsIn, type WireFormat, type ParsedReply } from './wire-format';
import { post, type Received, type TurnState, turnStateIn, type Upstream } from './upstream';

type Attempt =
  | { reply: ParsedReply; events: Json[]; received: Received }
  | { fault: Fault; isTransient?: boolean; received?: Received };

/** `turnState` is for the CLI, which sends it back until its turn ends. */
export type Exchange = Attempt & { turnState: TurnState };

const IDLE_TIMEOUT_MS = 5 * 60_000;
const RETRY_DELAYS_MS = [250, 1000, 3000];
const IMAGE = /"(?:data:image\/[\w+]+;base64,|iVBORw0KGgo|\/9j\/)[^"]*"/g;

/** A picture is billed by its size on the page, not by its bytes. */
function promptTokensOf(request: Json): number {
  let images = 0;
  const text = JSON.stringify(request).replace(IMAGE, () => String(++images));
  return estimateTokens(text) + images * MOST_TOKENS_OF_IMAGE;
}

/**
 * Makes a CLI's model calls for it, one at a time. Each is held against the budget before it is made, and its reply is
 * read whole and judged before the CLI sees any of it.
 */
export class Relay<T> {
  private readonly dispatcher: Dispatcher;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly session: Session<T>,
    env: NodeJS.ProcessEnv,
  ) {
    this.dispatcher = dispatcherOf(env, { headersTimeout: 0, bodyTimeout: 0 });
  }

  exchange(upstream: Upstream, format: WireFormat, request: Json): Promise<Exchange> {
    return this.inTurn(() => this.withRetries(upstream, format, request));
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async withRetries(upstream: Upstream, format: WireFormat, request: Json): Promise<Exchange> {
    const { tracker, signal } = this.session;
    let turnState = turnStateIn((name) => upstream.headers[name]);
    for (let retries = 0; ; retries++) {
      signal.throwIfAborted();
      const inTurn = { ...upstream, headers: { ...upstream.headers, ...turnState } };
      const exchange = await this.attempt(inTurn, format, request);
      turnState = { ...turnStateIn((name) => exchange.received?.headers?.get(name)), ...turnState };
      const delayMs = RETRY_DELAYS_MS[retries];
      if (!('fault' in exchange) || !exchange.isTransient || delayMs === undefined) return { ...exchange, turnState };
      tracker.note('retry', exchange.fault.message);
      await sleep(delayMs, undefined, { signal });
    }
  }

  private async attempt(upstream: Upstream, format: WireFormat, request: Json): Promise<Attempt> {
    const { tracker, signal } = this.session;
    const { meter, call } = tracker;
    if (tracker.turns >= tracker.maxTurns) return { fault: outOfTurns(tracker.maxTurns) };
    const { takesOutputLimit = true } = upstream;
    const promptTokens = promptTokensOf(request);
    const cacheLife = JSON.stringify(request).includes('"ttl":"1h"') ? '1h' : '5m';
    const { tokens: outputTokens, isShort, costMicroUsd } = await reserveReply(tracker, promptTokens, cacheLife);
    if (takesOutputLimit ? outputTokens < FEWEST_OUTPUT_TOKENS : isShort) return { fault: tracker.overBudget() };

    tracker.announceModelCall(costMicroUsd);
    meter.open(promptTokens);
    const idleTimeoutMs = call.idleTimeoutMs ?? IDLE_TIMEOUT_MS;
    const headers = { ...upstream.headers, 'x-andon-run': call.runId, 'x-andon-role': call.role };
    const body = takesOutputLimit ? format.bounded(request, outputTokens) : request;
    const url = upstream.baseUrl.replace(/\/+$/, '') + format.path;
    const received = await post(url, { headers, body, signal, dispatcher: this.dispatcher }, idleTimeoutMs);

    if (received.broke === 'unreachable' || (received.status ?? 200) !== 200) {
      meter.reject();
      return refusalOf(upstream, received);
    }
    const events = eventsIn(received.body);
    const reply = format.read(events);
    meter.record(reply.usage ?? {}, reply.model);
    // Without a count, tool calls and reasoning are output too.
    meter.recordDelta({ text: reply.usage?.output_tokens ? reply.text : received.body.slice(0, outputTokens * 2) });
    if (reply.stopReason === undefined) {
      meter.abandon();
      if (received.broke === 'silence') return { fault: idleTimeout("The model's service", idleTimeoutMs) };
      return refusalOf(upstream, { ...received, status: reply.error?.status }, reply.error);
    }
    meter.finish();
    tracker.turns += 1;
    tracker.note('model', reply.text);
    const fault = checkModel(call.model, reply.model ?? 'a model that gave no name');
    if (fault || !isFinished(reply.stopReason))
      return { fault: fault ?? unfinished(reply.stopReason, reply.stopDetails) };
    return { reply, events, received };
  }
}

function refusalOf(upstream: Upstream, received: Received, inStream?: ServiceError): Attempt {
  const { status, headers, body, cause } = received;
  const credentials = [upstream.headers.authorization?.replace(/^Bearer /, ''), upstream.headers['x-api-key']];
  const cleared = (text: string): string =>
    credentials.reduce<string>((rest, secret) => (secret ? rest.replaceAll(secret, '[key]') : rest), text);
  if (status === undefined)
    return { fault: noReply(cleared(cause ?? 'it ended early'), upstream), isTransient: true, received };
  const error = parseJson(body)?.error;
  const { message = body, codes } = inStream ?? errorIn(error) ?? {};
  const retryAfter = headers?.get('retry-after') ?? (error as Json | null | undefined)?.resets_in_seconds;
  const said = { status, message: cleared(message), codes, retryAfterMs: retryAfterMsOf(retryAfter) };
  return { fault: faultOfError(said, upstream), isTransient: isTransient(said), received };
}
