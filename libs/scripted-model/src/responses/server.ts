import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveOnLoopback } from '../loopback';
import { refuse } from '../reply';
import type { Request } from '../request';
import { turnAt, type Script } from '../script';
import { responsesBodySchema, streamReply, type ResponsesBody } from './reply';

export interface ScriptedResponses {
  /** With `/v1`, as OPENAI_BASE_URL has it. */
  url: string;
  requests: (Omit<Request, 'body'> & { body: ResponsesBody })[];
  play(script: Script): void;
  close(): Promise<void>;
}

const TURN_STATE = 'x-codex-turn-state';

const hasLoneReasoning = ({ input }: ResponsesBody): boolean =>
  input.some(({ type }, index) => type === 'reasoning' && (input[index + 1]?.role ?? 'assistant') !== 'assistant');

/** OpenAI's Responses API on loopback, playing the same scripts as `startScriptedModel`. */
export async function startScriptedResponses(firstScript: Script = {}): Promise<ScriptedResponses> {
  let script = firstScript;
  const requests: ScriptedResponses['requests'] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url, headers } = incoming;
    if (method !== 'POST' || url !== '/v1/responses')
      return refuse(response, { status: 404, message: 'Only POST /v1/responses is served.' });
    const text = await readText(incoming);
    const body = responsesBodySchema.parse(JSON.parse(text));
    const [role, runId] = [String(headers['x-andon-role']), String(headers['x-andon-run'])];
    const turnIndex = body.input.filter((item) => item.role === 'assistant' || item.type === 'function_call').length;
    const opened = requests.findLast((request) => request.role === role && request.runId === runId)?.conversation ?? 0;
    const conversation = turnIndex === 0 ? opened + 1 : opened;
    requests.push({ role, runId, conversation, headers, body, text });

    if (hasLoneReasoning(body))
      return refuse(response, {
        status: 400,
        message: 'A reasoning item was provided without its required following item.',
      });
    // A request that does not bring its turn's state back is taken for the start of a turn.
    if (!headers[TURN_STATE]) response.setHeader(TURN_STATE, `state-${requests.length}`);
    const turn = turnAt(script, role, conversation, turnIndex);
    await sleep(turn.delayMs ?? 0, undefined, { ref: false });
    if ('status' in turn) refuse(response, turn);
    else if (!('hang' in turn)) streamReply(response, body, turn);
  }

  const { url, close } = await serveOnLoopback(serve);
  return {
    url: `${url}/v1`,
    close,
    requests,
    play(next) {
      script = next;
      requests.length = 0;
    },
  };
}
