import { effortSchema } from '@andon/workflow';
import { z } from 'zod';
import { reportedUsageSchema } from '../cost/meter';
import { effortFor } from '../model-limits';
import { fallbackModelIn, stopDetailsSchema } from '../refusal';
import type { Json } from '../json';
import { atMost, errorIn, type WireFormat, type ParsedReply } from './wire-format';

const blockSchema = z.object({
  type: z.string().optional(),
  text: z.string().optional(),
  to: z.unknown().optional(),
  stop_reason: z.string().nullish(),
  stop_details: stopDetailsSchema,
});
const messageSchema = z.object({
  model: z.string().optional(),
  usage: reportedUsageSchema.optional(),
  stop_reason: z.string().nullish(),
  stop_details: stopDetailsSchema,
  content: z.array(blockSchema).optional(),
  content_block: blockSchema.optional(),
  delta: blockSchema.optional(),
});

const outputConfigSchema = z.looseObject({ effort: effortSchema });

/** A CLI may have an effort of its own, which the model would refuse. */
function withFittingEffort(request: Json): Json {
  const config = outputConfigSchema.safeParse(request.output_config).data;
  if (!config) return request;
  return { ...request, output_config: { ...config, effort: effortFor(String(request.model), config.effort) } };
}

export const messages: WireFormat = {
  path: '/v1/messages',
  bounded: (request, outputTokens) => ({
    ...withFittingEffort(request),
    max_tokens: atMost(request.max_tokens, outputTokens),
  }),
  read(events): ParsedReply {
    const pieces = events.flatMap((event) => messageSchema.safeParse(event.message ?? event).data ?? []);
    const blocks = pieces.flatMap(({ content, content_block: opened, delta }) => content ?? opened ?? delta ?? []);
    const counts = pieces.flatMap(({ usage }) => Object.entries(usage ?? {})).filter(([, value]) => value !== null);
    const ending = [...pieces, ...blocks].findLast((each) => each.stop_reason);
    return {
      model: fallbackModelIn(blocks) ?? pieces.find(({ model }) => model)?.model,
      stopReason: ending?.stop_reason ?? undefined,
      stopDetails: ending?.stop_details,
      usage: Object.fromEntries(counts),
      text: blocks.map(({ text }) => text ?? '').join(''),
      callsTools: blocks.some(({ type }) => type === 'tool_use'),
      error: errorIn(events.find(({ type }) => type === 'error')?.error),
    };
  },
};
