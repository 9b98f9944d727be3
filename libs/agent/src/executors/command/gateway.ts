import { z } from 'zod';
import { finalAnswer } from '../../answer';
import type { Session } from '../../cli/session';
import type { ToolServer } from '../../cli/tool-server';
import type { Outcome } from '../../executor';
import { chat } from '../../gateway/chat';
import { jsonSchema, type Json } from '../../json';
import type { WireFormat } from '../../gateway/wire-format';
import { messages } from '../../gateway/messages';
import type { Relay } from '../../gateway/relay';
import { responses } from '../../gateway/responses';
import { json, errorResponse, type GatewayResponse, type GatewayRequest } from '../../gateway/server';
import { turnStateIn, type Upstream } from '../../gateway/upstream';
import { oneLine } from '../../one-line';
import type { CommandDefinition } from './definition';
import { PromptCoverage } from './prompt-coverage';

const FORMATS: Record<CommandDefinition['api'], Map<string, WireFormat>> = {
  openai: new Map([responses, chat].map((format) => [`/v1${format.path}`, format])),
  anthropic: new Map([[messages.path, messages]]),
};

/** What the provider would run for the model is a network, which no agent has, and is billed apart from tokens. */
const HOSTED_FIELDS = [
  'web_search_options',
  'search_parameters',
  'mcp_servers',
  'container',
  'service_tier',
  'background',
  // It would have another model answer.
  'fallbacks',
];
const isRunByCli = ({ type = 'custom' }: Json): boolean =>
  /^(function|custom|namespace|local_shell|apply_patch|(bash|text_editor)_\d+)$/.test(String(type));

function withoutHostedTools(request: Json): Json {
  const kept = Object.fromEntries(Object.entries(request).filter(([field]) => !HOSTED_FIELDS.includes(field)));
  return { ...kept, tools: z.array(jsonSchema).safeParse(request.tools).data?.filter(isRunByCli) };
}

/** All that a CLI in the sandbox can reach: its one model, and the toolbox. */
export class CommandGateway<T> {
  hasListedTools = false;
  /** From the model's latest replies. What the CLI prints is never taken for an answer. */
  outcome: Outcome<T> | undefined;
  private hasRejected = false;
  private readonly coverage: PromptCoverage;

  constructor(
    private readonly session: Session<T>,
    private readonly relay: Relay<T>,
    private readonly target: { name: string; definition: CommandDefinition; key: string; toolServer?: ToolServer },
  ) {
    const { system, prompt } = session.tracker.call;
    this.coverage = new PromptCoverage(`${system}\n${prompt}`);
  }

  async answer(request: GatewayRequest): Promise<GatewayResponse> {
    const { method, path, headers, body } = request;
    const { model } = this.session.tracker.call;
    const { toolServer, definition } = this.target;
    if (path === '/mcp' && toolServer) return this.toToolbox(request, toolServer);
    if (method === 'GET' && path === '/v1/models')
      return json(200, { object: 'list', data: [{ id: model, object: 'model' }] });
    const format = FORMATS[definition.api].get(path);
    if (!format || !body) return errorResponse(404, "Andon's gateway serves only calls of the model.");
    if (body.model !== model) {
      if (!this.hasRejected)
        this.session.tracker.note('gateway', `Requests for ${oneLine(String(body.model), 80)} are turned away.`);
      this.hasRejected = true;
      return errorResponse(400, `This step may ask only ${model}.`);
    }
    return this.session.handle(() => this.toModel(this.upstreamOf(headers), format, body));
  }

  private async toModel(upstream: Upstream, format: WireFormat, request: Json): Promise<GatewayResponse> {
    const exchange = await this.relay.exchange(upstream, format, withoutHostedTools(request));
    if ('fault' in exchange) {
      this.session.end(exchange.fault);
      return errorResponse(400, 'The step has ended.');
    }
    const { reply, received, turnState } = exchange;
    this.coverage.record(request);
    const outcome = this.outcomeOf(reply.callsTools ? '' : reply.text);
    // A CLI may follow the answer with a call of its own, as for a title. Such a call offers no tools.
    const isAside =
      this.outcome?.kind === 'ok' && outcome.kind !== 'ok' && !(request.tools as unknown[] | undefined)?.length;
    if (!isAside) this.outcome = outcome;
    const type = received.headers?.get('content-type') ?? 'application/json';
    return { status: 200, type, headers: turnState, body: received.body };
  }

  private outcomeOf(reply: string): Outcome<T> {
    const outcome = finalAnswer(this.session.tracker.call.answerSchema, reply);
    if (outcome.kind !== 'ok' || this.coverage.missingShare === 0) return outcome;
    const { name } = this.target;
    const message =
      `${name} did not show the model all of its brief and task (${Math.ceil(this.coverage.missingShare * 100)}% of the words are ` +
      `missing), so the answer does not count. Check how it is given the prompt, or choose another executor.`;
    return { kind: 'unavailable', message };
  }

  private async toToolbox(
    { method, headers, body }: GatewayRequest,
    { url, secret }: ToolServer,
  ): Promise<GatewayResponse> {
    if (method !== 'POST') return errorResponse(405, 'Only POST is served.');
    const accepted = {
      accept: String(headers.accept),
      'content-type': 'application/json',
      authorization: `Bearer ${secret}`,
    };
    const { signal } = this.session;
    const response = await fetch(url, { method, headers: accepted, body: JSON.stringify(body), signal });
    if (response.ok && body?.method === 'tools/list') this.hasListedTools = true;
    const type = response.headers.get('content-type') ?? 'text/plain';
    return { status: response.status, type, body: await response.text() };
  }

  private upstreamOf(given: GatewayRequest['headers']): Upstream {
    const { name, key, definition } = this.target;
    const { baseUrl, api, keyEnv } = definition;
    const beta = given['anthropic-beta'];
    const headers: Record<string, string> =
      api === 'openai'
        ? { authorization: `Bearer ${key}`, ...turnStateIn((header) => given[header]) }
        : { 'x-api-key': key, 'anthropic-version': '2023-06-01', ...(beta && { 'anthropic-beta': String(beta) }) };
    return { baseUrl, headers, loginRemedy: `Set a valid ${keyEnv}.`, urlSetting: `executors.${name}.baseUrl` };
  }
}
