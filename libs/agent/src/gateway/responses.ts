import { z } from 'zod';
import { count } from '../cost/meter';
import type { Json } from '../json';
import { atMost, errorIn, openAiUsage, type WireFormat, type ParsedReply } from './wire-format';

const itemSchema = z.looseObject({
  type: z.string(),
  name: z.string().optional(),
  namespace: z.string().nullish(),
  call_id: z.string().nullish(),
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })).nullish(),
});
export type Item = z.infer<typeof itemSchema>;

const responseSchema = z.looseObject({
  model: z.string().optional(),
  status: z.string().optional(),
  output: z.array(itemSchema).nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  error: z.looseObject({ code: z.unknown().optional() }).nullish(),
  usage: z
    .looseObject({
      input_tokens: count,
      output_tokens: count,
      input_tokens_details: z.looseObject({ cached_tokens: count, cache_write_tokens: count }).nullish(),
    })
    .nullish(),
});
type Response = z.infer<typeof responseSchema>;

const INCOMPLETE = new Map([
  ['max_output_tokens', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

/** The latest state of the response, and its finished items, which a stream need not repeat at its end. */
export function responseIn(events: Json[]): { response: Response; items: Item[] } {
  const last = events.findLast((event) => 'response' in event || event.object === 'response');
  const response = responseSchema.safeParse(last?.response ?? last).data ?? {};
  const streamed = events.flatMap(({ type, item }) =>
    type === 'response.output_item.done' ? (itemSchema.safeParse(item).data ?? []) : [],
  );
  const status = response.status ?? /^response\.(completed|incomplete|failed)$/.exec(String(last?.type))?.[1];
  return { response: { ...response, status }, items: streamed.length > 0 ? streamed : (response.output ?? []) };
}

function stopReasonOf({ status, incomplete_details: details, error }: Response, items: Item[]): string | undefined {
  if (error?.code === 'context_length_exceeded') return 'model_context_window_exceeded';
  if (status === 'incomplete') return INCOMPLETE.get(details?.reason ?? '') ?? details?.reason ?? status;
  if (status !== 'completed') return undefined;
  return items.some(({ content }) => content?.some(({ type }) => type === 'refusal')) ? 'refusal' : 'end_turn';
}

export const isCall = ({ type }: Item): boolean => type.endsWith('_call');

export const responses: WireFormat = {
  path: '/responses',
  bounded: (request, outputTokens) => ({
    ...request,
    max_output_tokens: atMost(request.max_output_tokens, outputTokens),
  }),
  read(events): ParsedReply {
    const { response, items } = responseIn(events);
    const { usage, model } = response;
    const cached = usage?.input_tokens_details;
    const stopReason = stopReasonOf(response, items);
    const failure = events.find(({ type }) => type === 'error');
    const parts = items.findLast(({ type }) => type === 'message')?.content ?? [];
    return {
      model,
      stopReason,
      usage: usage
        ? openAiUsage(usage.input_tokens, usage.output_tokens, cached?.cached_tokens, cached?.cache_write_tokens)
        : undefined,
      text: parts.map(({ text }) => text ?? '').join(''),
      callsTools: items.some(isCall),
      error: stopReason ? undefined : errorIn(response.error ?? failure?.error ?? failure),
    };
  },
};
