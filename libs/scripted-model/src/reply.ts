import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Body } from './request';
import type { Refusal, Reply, TokenCounts, TurnOptions } from './script';

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'fallback'; from: { model: string }; to: { model: string } }
  | { type: 'tool_use'; id: string; name: string; input: unknown };

const USAGE: TokenCounts = {
  input_tokens: 1000,
  output_tokens: 100,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
};

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** Claude Code takes a structured answer as a call of this tool. */
const ANSWER_TOOL = 'StructuredOutput';

export const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export function refuse(response: ServerResponse, { status, headers, message, error: fields }: Refusal): void {
  const error = { type: ERROR_TYPES[status] ?? 'api_error', message: message ?? `The script fails with ${status}.` };
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error: { ...error, ...fields } }));
}

export function startEventStream(response: ServerResponse): (type: string, fields?: object) => void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  return (type, fields) => void response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
}

export function reply(response: ServerResponse, body: Body, turn: Reply & TurnOptions): void {
  const block = blockOf(turn, body.tools?.map((tool) => tool.name) ?? []);
  const content: Block[] = [];
  if (turn.fallback) content.push({ type: 'fallback', from: { model: body.model }, to: { model: turn.fallback } });
  if (turn.thinking) content.push({ type: 'thinking', thinking: turn.thinking, signature: newId('signature') });
  if (!isOnlyThinking(turn)) content.push(block);
  const usage = usageOf(body, turn);
  const head = { id: newId('msg'), type: 'message', role: 'assistant', model: turn.model ?? body.model };
  const end = {
    stop_reason: turn.stop ?? (block.type === 'tool_use' ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    stop_details:
      turn.stop === 'refusal' ? { type: 'refusal', category: null, explanation: null, ...turn.stopDetails } : null,
  };

  if (!body.stream) {
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...head, ...end, content, usage }));
    return;
  }

  const emit = startEventStream(response);
  // As with the real service, the output count is known only at the end.
  emit('message_start', {
    message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  for (const [index, whole] of content.entries()) {
    const { empty, deltas } = split(whole);
    emit('content_block_start', { index, content_block: empty });
    for (const delta of deltas) emit('content_block_delta', { index, delta });
    if (!turn.breaks) emit('content_block_stop', { index });
  }
  if (turn.breaks === 'error') emit('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
  if (!turn.breaks) {
    emit('message_delta', { delta: end, usage });
    emit('message_stop');
  }
  if (turn.breaks !== 'silence') response.end();
}

export const isOnlyThinking = (turn: Reply & TurnOptions): boolean => !!turn.thinking && 'text' in turn && !turn.text;

/** Writes to the cache are counted under the life that the request asks for. */
function usageOf(body: Body, turn: TurnOptions): object {
  const usage = { ...USAGE, ...turn.usage };
  const written = usage.cache_creation_input_tokens;
  const forAnHour = JSON.stringify(body).includes('"ttl":"1h"') ? written : 0;
  const lives = { ephemeral_5m_input_tokens: written - forAnHour, ephemeral_1h_input_tokens: forAnHour };
  return { ...usage, cache_creation: lives };
}

function blockOf(turn: Reply, offered: string[]): Block {
  const use = (name: string, input: unknown): Block => ({ type: 'tool_use', id: newId('toolu'), name, input });
  if ('text' in turn) return { type: 'text', text: turn.text };
  if ('tool' in turn) {
    const throughMcp = offered.find((name) => name.startsWith('mcp__') && name.endsWith(`__${turn.tool}`));
    return use(throughMcp ?? turn.tool, turn.input);
  }
  if (offered.includes(ANSWER_TOOL)) return use(ANSWER_TOOL, turn.answer);
  return { type: 'text', text: JSON.stringify(turn.answer) };
}

function split(block: Block): { empty: Block; deltas: object[] } {
  switch (block.type) {
    case 'text':
      return { empty: { ...block, text: '' }, deltas: [{ type: 'text_delta', text: block.text }] };
    case 'tool_use':
      return {
        empty: { ...block, input: {} },
        deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }],
      };
    case 'fallback':
      return { empty: block, deltas: [] };
    case 'thinking':
      return {
        empty: { ...block, thinking: '', signature: '' },
        deltas: [
          { type: 'thinking_delta', thinking: block.thinking },
          { type: 'signature_delta', signature: block.signature },
        ],
      };
  }
}
