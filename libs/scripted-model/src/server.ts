import type { LocalServer } from '@andon/egress/local-server';
import type { Role } from '@andon/workflow';
import type { ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ZodType } from 'zod';
import { serveOnLoopback } from './loopback';
import { refuse, reply } from './reply';
import { type Body, bodySchema, hasFailedCall, type Request } from './request';
import { type ResponsesBody, responsesBodySchema, responsesTurnByRule, streamReply } from './responses';
import { turnByRule } from './rules';
import { type Reply, type Script, type Turn, turnAt, type TurnOptions } from './script';

const TURN_STATE = 'x-codex-turn-state';

/** One script for all runs, or each run's own. A run that has none yet gets a 503, after which executors try again. */
type Scripts = Script | Map<string, Script>;

export interface ScriptedModel<Sent = Body> extends LocalServer {
  requests: Request<Sent>[];
  from(role: Role): Request<Sent>[];
  /** Replaces the script, and forgets the requests and conversations so far. */
  play(script: Script): void;
}

/** What differs between the providers' APIs. */
interface ProviderApi<Sent> {
  path: string;
  schema: ZodType<Sent>;
  turnsIn(body: Sent): number;
  /** The turn that is played in place of the script's, if any. */
  override(request: Request<Sent>, scripted: Turn, response: ServerResponse): Turn | false | undefined;
  reply(response: ServerResponse, body: Sent, turn: Reply & TurnOptions): void;
}

/** The `x-andon-role` header chooses the part. */
async function serveScript<Sent>(api: ProviderApi<Sent>, scripts: Scripts): Promise<ScriptedModel<Sent>> {
  const requests: Request<Sent>[] = [];
  const server = await serveOnLoopback(async (incoming, response) => {
    const { method, url, headers } = incoming;
    if (method !== 'POST' || url?.split('?')[0] !== api.path)
      return refuse(response, { status: 404, message: `Only POST ${api.path} is served.` });
    const text = await readText(incoming);
    const body = api.schema.parse(JSON.parse(text));
    const [role, runId] = [String(headers['x-andon-role'] ?? ''), String(headers['x-andon-run'] ?? '')];
    const script = scripts instanceof Map ? scripts.get(runId) : scripts;
    if (!script) return refuse(response, { status: 503 });
    const turnIndex = api.turnsIn(body);
    const latest = requests.findLast((request) => request.role === role && request.runId === runId)?.conversation ?? 0;
    const conversation = turnIndex === 0 ? latest + 1 : Math.max(latest, 1);
    const request = { role, runId, conversation, headers, body, text };
    requests.push(request);

    const scripted = turnAt(script, role, conversation, turnIndex);
    const turn = api.override(request, scripted, response) || scripted;
    if (turn.delayMs) await sleep(turn.delayMs, undefined, { ref: false });
    if ('status' in turn) refuse(response, turn);
    else if (!('hang' in turn)) api.reply(response, body, turn);
  });
  return {
    ...server,
    requests,
    from: (role) => requests.filter((request) => request.role === role),
    play(next) {
      scripts = next;
      requests.length = 0;
    },
  };
}

const MESSAGES: ProviderApi<Body> = {
  path: '/v1/messages',
  schema: bodySchema,
  turnsIn: ({ messages }) => messages.filter(({ role }) => role === 'assistant').length,
  override: ({ body }, { onError }) => turnByRule(body) ?? (hasFailedCall(body) && onError),
  reply,
};

/** Anthropic's Messages API on loopback. */
export const startScriptedModel = (scripts: Scripts = {}): Promise<ScriptedModel> => serveScript(MESSAGES, scripts);

/** OpenAI's Responses API on loopback. Its `url` ends in `/v1`, as OPENAI_BASE_URL does. */
export async function startScriptedResponses(script: Script = {}): Promise<ScriptedModel<ResponsesBody>> {
  const api: ProviderApi<ResponsesBody> = {
    path: '/v1/responses',
    schema: responsesBodySchema,
    turnsIn: ({ input }) => input.filter((item) => item.role === 'assistant' || item.type === 'function_call').length,
    override({ headers, body }, _, response) {
      // A request that does not bring its turn's state back is taken for the start of a turn.
      if (!headers[TURN_STATE]) response.setHeader(TURN_STATE, `state-${model.requests.length}`);
      return responsesTurnByRule(body);
    },
    reply: streamReply,
  };
  const model = await serveScript(api, script);
  return { ...model, url: `${model.url}/v1` };
}
