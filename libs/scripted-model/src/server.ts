import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '@andon/workflow';
import { serveOnLoopback } from './loopback';
import { refuse, reply } from './reply';
import { bodySchema, hasFailedCall, type Request } from './request';
import { turnByRule } from './rules';
import { turnAt, type Script } from './script';

export interface ScriptedModel {
  url: string;
  requests: Request[];
  from(role: Role): Request[];
  /** Replaces the script, and forgets the requests and conversations so far. */
  play(script: Script): void;
  close(): Promise<void>;
}

/** A Messages API on loopback that plays a script. The `x-andon-role` header chooses the part. */
export async function startScriptedModel(firstScript: Script = {}): Promise<ScriptedModel> {
  let script = firstScript;
  const requests: Request[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== 'POST' || incoming.url?.split('?')[0] !== '/v1/messages') {
      return refuse(response, { status: 404, message: 'Only POST /v1/messages is served.' });
    }
    const text = await readText(incoming);
    const body = bodySchema.parse(JSON.parse(text));
    const { headers } = incoming;
    const role = String(headers['x-andon-role'] ?? '');
    const runId = String(headers['x-andon-run'] ?? '');
    const turnIndex = body.messages.filter((message) => message.role === 'assistant').length;
    const latest = requests.findLast((request) => request.role === role && request.runId === runId)?.conversation ?? 0;
    const conversation = turnIndex === 0 ? latest + 1 : Math.max(latest, 1);
    requests.push({ role, runId, conversation, headers, body, text });

    const planned = turnByRule(body) ?? turnAt(script, role, conversation, turnIndex);
    const turn = planned.onError && hasFailedCall(body) ? planned.onError : planned;
    if (turn.delayMs) await sleep(turn.delayMs, undefined, { ref: false });
    if ('status' in turn) refuse(response, turn);
    else if (!('hang' in turn)) reply(response, body, turn);
  }

  return {
    ...(await serveOnLoopback(serve)),
    requests,
    from: (role) => requests.filter((request) => request.role === role),
    play(next) {
      script = next;
      requests.length = 0;
    },
  };
}
