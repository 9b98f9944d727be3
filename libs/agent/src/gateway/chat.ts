import { z } from 'zod';
import { count } from '../cost/meter';
import { atMost, errorIn, openAiUsage, type WireFormat, type ParsedReply } from './wire-format';

const partSchema = z
  .object({ content: z.string().nullish(), refusal: z.string().nullish(), tool_calls: z.array(z.unknown()).nullish() })
  .nullish();

const chunkSchema = z.object({
  model: z.string().optional(),
  choices: z.array(z.object({ delta: partSchema, message: partSchema, finish_reason: z.string().nullish() })).nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      total_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
});

const STOP_REASONS = new Map([
  ['stop', 'end_turn'],
  ['tool_calls', 'tool_use'],
  ['length', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

export const chat: WireFormat = {
  path: '/chat/completions',
  bounded(request, outputTokens) {
    const field = 'max_tokens' in request ? 'max_tokens' : 'max_completion_tokens';
    return {
      ...request,
      ...{ n: undefined, max_completion_tokens: undefined },
      [field]: atMost(request[field], outputTokens),
      ...(request.stream === true && { stream_options: { include_usage: true } }),
    };
  },
  read(events): ParsedReply {
    const chunks = events.flatMap((event) => chunkSchema.safeParse(event).data ?? []);
    const choices = chunks.flatMap((chunk) => chunk.choices?.[0] ?? []);
    const parts = choices.flatMap(({ delta, message }) => delta ?? message ?? []);
    const finish = choices.findLast((choice) => choice.finish_reason)?.finish_reason ?? undefined;
    const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
    // xAI leaves reasoning out of completion_tokens, and bills it.
    const output = Math.max(usage?.completion_tokens ?? 0, (usage?.total_tokens ?? 0) - (usage?.prompt_tokens ?? 0));
    return {
      model: chunks.find(({ model }) => model)?.model,
      stopReason: parts.some(({ refusal }) => refusal) ? 'refusal' : (STOP_REASONS.get(finish ?? '') ?? finish),
      usage: usage ? openAiUsage(usage.prompt_tokens, output, usage.prompt_tokens_details?.cached_tokens) : undefined,
      text: parts.map(({ content }) => content ?? '').join(''),
      callsTools: parts.some((part) => part.tool_calls?.length),
      error: errorIn(events.find((event) => event.error)?.error),
    };
  },
};
