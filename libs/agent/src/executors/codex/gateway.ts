import { finalAnswer, jsonSchemaOf } from '../../answer';
import type { Session } from '../../cli/session';
import type { Fault } from '../../executor';
import { parseJson, type Json } from '../../json';
import type { Relay } from '../../gateway/relay';
import { responseIn, responses, type Item } from '../../gateway/responses';
import { errorResponse, type GatewayResponse, type GatewayRequest } from '../../gateway/server';
import type { Upstream } from '../../gateway/upstream';
import { ToolFilter } from './tool-filter';
import { CODEX_LOGIN_REMEDY } from './installation';
import { SECRET_HEADER } from './invocation';

const NOT_PASSED_ON = new RegExp(`^(host|connection|accept-encoding|transfer-encoding|content-.*|${SECRET_HEADER})$`);
const OVER = errorResponse(400, 'The step has ended.');

/** Answers Codex's requests to its model. The agent's answer is read here, from the model's own reply. */
export class CodexGateway<T> {
  hasBegun = false;
  /** A refused login, which Codex has been told of so that it can renew it. */
  refusedLogin: Fault | undefined;
  private hasAskedAgain = false;
  private readonly toolFilter: ToolFilter<T>;

  constructor(
    private readonly session: Session<T>,
    private readonly relay: Relay<T>,
    private readonly access: { baseUrl?: string; apiKey?: string },
  ) {
    this.toolFilter = new ToolFilter(session.tracker);
  }

  async answer({ headers, body = {} }: GatewayRequest): Promise<GatewayResponse> {
    this.hasBegun = true;
    const upstream = this.upstreamOf(headers);
    const request = this.toolFilter.outgoing(body);
    const { request_kind: kind = 'turn' } = parseJson(String(headers['x-codex-turn-metadata'])) ?? {};
    // Such as the summary with which Codex shortens a full context.
    if (kind !== 'turn') return this.ask(upstream, request, false);

    const missing = this.toolFilter.missing(body);
    if (missing.length > 0) {
      const message = `Codex did not offer the model the role's tools (${missing.join(', ')}). Update it, or choose another executor.`;
      return this.end({ kind: 'unavailable', message });
    }
    // Codex's own --output-schema is strict, which allows no optional field.
    const schema = jsonSchemaOf(this.session.tracker.call.answerSchema);
    const format = { type: 'json_schema', name: 'answer', strict: false, schema };
    return this.ask(upstream, { ...request, text: { format } }, true);
  }

  private async ask(upstream: Upstream, request: Json & { input: Json[] }, isTurn: boolean): Promise<GatewayResponse> {
    const { session } = this;
    const exchange = await this.relay.exchange(upstream, responses, request);
    if ('fault' in exchange) {
      const mayRenew = exchange.fault.kind === 'login_expired' && 'chatgpt-account-id' in upstream.headers;
      if (!mayRenew || this.refusedLogin) return this.end(exchange.fault);
      this.refusedLogin = exchange.fault;
      return errorResponse(401, 'The login was refused.');
    }
    this.refusedLogin = undefined;
    const { response, items: given } = responseIn(exchange.events);
    const items = await this.toolFilter.incoming(given, session.signal);
    const { turnState } = exchange;
    if (!isTurn || exchange.reply.callsTools)
      return { ...streamOf({ id: response.id, usage: response.usage }, items), headers: turnState };

    const outcome = finalAnswer(session.tracker.call.answerSchema, exchange.reply.text);
    if (outcome.kind === 'ok' || this.hasAskedAgain) {
      session.end(outcome);
      return OVER;
    }
    this.hasAskedAgain = true;
    const text = `${outcome.message} Give your answer again, as one JSON object that fits the schema.`;
    const correction = { type: 'message', role: 'user', content: [{ type: 'input_text', text }] };
    // The service refuses to take back reasoning that nothing followed.
    const said = items.slice(0, items.findLastIndex(({ type }) => type !== 'reasoning') + 1);
    const inTurn = { ...upstream, headers: { ...upstream.headers, ...turnState } };
    return this.ask(inTurn, { ...request, input: [...request.input, ...said, correction] }, true);
  }

  private end(fault: Fault): GatewayResponse {
    this.session.end(fault);
    return OVER;
  }

  /** A login passes through with its request, and is kept nowhere. */
  private upstreamOf(given: GatewayRequest['headers']): Upstream {
    const { baseUrl, apiKey } = this.access;
    const kept = Object.entries(given).filter(([name]) => !NOT_PASSED_ON.test(name));
    const headers = Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
    const isChatGpt = 'chatgpt-account-id' in headers;
    return {
      baseUrl: baseUrl || (isChatGpt ? 'https://chatgpt.com/backend-api/codex' : 'https://api.openai.com/v1'),
      headers: apiKey ? { ...headers, authorization: `Bearer ${apiKey}` } : headers,
      loginRemedy: CODEX_LOGIN_REMEDY,
      urlSetting: 'OPENAI_BASE_URL',
      takesOutputLimit: !isChatGpt,
    };
  }
}

/** Written anew, so that Codex gets the items that were judged and no others. */
function streamOf(response: Json, items: Item[]): GatewayResponse {
  const events = [
    { type: 'response.created', response: { id: response.id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response },
  ];
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  return { status: 200, type: 'text/event-stream', body };
}
