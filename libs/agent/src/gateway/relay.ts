import { dispatcherOf } from '@andon/egress/dispatcher';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { isFinished, unfinished } from '../answer';
import type { Session } from '../cli/session';
import { FEWEST_OUTPUT_TOKENS } from '../cost/allowance';
import { estimateTokens } from '../cost/meter';
import { reserveReply } from '../cost/reply-limit';
import type { Fault } from '../executor';
import { checkModel, outOfTurns, idleTimeout } from '../faults';
import { oneLine } from '../one-line';
import { faultOfError, isTransient, type ServiceError } from '../service-error';
import { errorIn, eventsIn, parseJson, type WireFormat, type Json, type ParsedReply } from './wire-format';
import { turnStateIn, type TurnState } from './turn-state';
import { post, type Received, type Upstream } from './upstream';

type Attempt =
  { reply: ParsedReply; events: Json[]; received: Received } | { fault: Fault; isTransient?: boolean; received?: Received };

/** `turnState` is for the CLI, which sends it back until its turn ends. */
export type Exchange = Attempt & { turnState: TurnState };

const IDLE_TIMEOUT_MS = 5 * 60_000;
const RETRY_DELAYS_MS = [250, 1000, 3000];
const MOST_TOKENS_OF_IMAGE = 5000;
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
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly session: Session<T>,
    env: NodeJS.ProcessEnv,
  ) {
    this.dispatcher = dispatcherOf(env, { headersTimeout: 0, bodyTimeout: 0 });
  }

  exchange(upstream: Upstream, format: WireFormat, request: Json): Promise<Exchange> {
    const exchange = this.queue.then(() => this.withRetries(upstream, format, request));
    this.queue = exchange.catch(() => undefined);
    return exchange;
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async withRetries(upstream: Upstream, format: WireFormat, request: Json): Promise<Exchange> {
    const { work, signal } = this.session;
    let turnState = turnStateIn((name) => upstream.headers[name]);
    for (let retries = 0; ; retries++) {
      signal.throwIfAborted();
      const exchange = await this.attempt(
        { ...upstream, headers: { ...upstream.headers, ...turnState } },
        format,
        request,
      );
      turnState = { ...turnStateIn((name) => exchange.received?.headers?.get(name)), ...turnState };
      const delayMs = RETRY_DELAYS_MS[retries];
      if (!('fault' in exchange) || !exchange.isTransient || delayMs === undefined) return { ...exchange, turnState };
      work.note('retry', exchange.fault.message);
      await sleep(delayMs, undefined, { signal });
    }
  }

  private async attempt(upstream: Upstream, format: WireFormat, request: Json): Promise<Attempt> {
    const { work, signal } = this.session;
    const { meter, call } = work;
    if (work.turns >= work.maxTurns) return { fault: outOfTurns(work.maxTurns) };
    const { takesOutputLimit = true } = upstream;
    const promptTokens = promptTokensOf(request);
    const cacheLife = JSON.stringify(request).includes('"ttl":"1h"') ? '1h' : '5m';
    const { tokens: outputTokens, isShort, costMicroUsd } = await reserveReply(work, promptTokens, cacheLife);
    if (takesOutputLimit ? outputTokens < FEWEST_OUTPUT_TOKENS : isShort) return { fault: work.overBudget() };

    work.announceModelCall(costMicroUsd);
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
    work.turns += 1;
    work.note('model', reply.text);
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
  if (status === undefined) {
    const why = oneLine(cleared(cause ?? 'it ended early'), 300);
    const message = `No complete reply came from the model's service (${why}). Check the network and ${upstream.urlSetting}.`;
    return { fault: { kind: 'unavailable', message }, isTransient: true, received };
  }
  const error = parseJson(body)?.error;
  const { message = body, codes } = inStream ?? errorIn(error) ?? {};
  const seconds = Number(headers?.get('retry-after') ?? (error as Json | null | undefined)?.resets_in_seconds);
  const retryAfterMs = Number.isFinite(seconds) ? seconds * 1000 : undefined;
  const said = { status, message: cleared(message), codes, retryAfterMs };
  return { fault: faultOfError(said, upstream), isTransient: isTransient(said), received };
}
