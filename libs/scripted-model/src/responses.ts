import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import { isOnlyThinking, newId, startEventStream } from './reply';
import type { Reply, Turn, TurnOptions } from './script';

const toolSchema = z.looseObject({ name: z.string().optional() });

export const responsesBodySchema = z.looseObject({
  model: z.string(),
  input: z.array(z.looseObject({ type: z.string().optional(), role: z.string().optional() })),
  tools: z.array(toolSchema.extend({ tools: z.array(toolSchema).optional() })).optional(),
});
export type ResponsesBody = z.infer<typeof responsesBodySchema>;

/** What the real service does with a request, whatever the script says. */
export function responsesTurnByRule({ input }: ResponsesBody): Turn | false {
  const isAlone = input.some(
    ({ type }, at) => type === 'reasoning' && (input[at + 1]?.role ?? 'assistant') !== 'assistant',
  );
  return isAlone && { status: 400, message: 'A reasoning item was provided without its required following item.' };
}

const messageOf = (part: object): object => ({ type: 'message', id: newId('msg'), role: 'assistant', content: [part] });

function itemOf(turn: Reply, { tools = [] }: ResponsesBody): object {
  if ('text' in turn) return messageOf({ type: 'output_text', text: turn.text });
  if ('answer' in turn) return messageOf({ type: 'output_text', text: JSON.stringify(turn.answer) });
  const namespace = tools.find((group) => group.tools?.some(({ name }) => name === turn.tool))?.name;
  const call = { call_id: newId('call'), namespace, name: turn.tool, arguments: JSON.stringify(turn.input) };
  return { type: 'function_call', id: newId('fc'), ...call };
}

/** A script names stop reasons as the Messages API does. */
function statusOf(stop: string | undefined): { status: string; [field: string]: unknown } {
  if (stop === undefined || stop === 'refusal') return { status: 'completed' };
  if (stop === 'model_context_window_exceeded')
    return { status: 'failed', error: { code: 'context_length_exceeded', message: 'The input is too long.' } };
  return { status: 'incomplete', incomplete_details: { reason: stop === 'max_tokens' ? 'max_output_tokens' : stop } };
}

function usageOf({ usage = {} }: TurnOptions): object {
  const { input_tokens: fresh = 1000, output_tokens: output = 100 } = usage;
  const { cache_read_input_tokens: read = 0, cache_creation_input_tokens: written = 0 } = usage;
  const input = fresh + read + written;
  return {
    ...{ input_tokens: input, output_tokens: output, total_tokens: input + output },
    input_tokens_details: { cached_tokens: read, cache_write_tokens: written },
  };
}

/** As with the real service, tokens are counted only in the last event. */
export function streamReply(response: ServerResponse, body: ResponsesBody, turn: Reply & TurnOptions): void {
  const head = { id: newId('resp'), object: 'response', model: turn.model ?? body.model };
  const output = [
    ...(turn.thinking ? [{ type: 'reasoning', id: newId('rs'), summary: [], encrypted_content: turn.thinking }] : []),
    ...(isOnlyThinking(turn) ? [] : [itemOf(turn, body)]),
    ...(turn.stop === 'refusal' ? [messageOf({ type: 'refusal', refusal: 'No.' })] : []),
  ];
  const emit = startEventStream(response);
  emit('response.created', { response: { ...head, status: 'in_progress', output: [] } });
  for (const item of output) emit('response.output_item.done', { item });

  const end = statusOf(turn.stop);
  if (turn.breaks === 'error')
    emit('response.failed', {
      response: { ...head, status: 'failed', error: { code: 'server_error', message: 'Overloaded' } },
    });
  if (!turn.breaks) emit(`response.${end.status}`, { response: { ...head, ...end, output, usage: usageOf(turn) } });
  if (turn.breaks !== 'silence') response.end();
}
