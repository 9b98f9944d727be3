import { z } from 'zod';
import { reportedUsageSchema } from '../cost/meter';
import { atMost, errorIn, type Dialect, type Reading } from './dialect';

const blockSchema = z.object({
  type: z.string().optional(),
  text: z.string().optional(),
  stop_reason: z.string().nullish(),
});
const messageSchema = z.object({
  model: z.string().optional(),
  usage: reportedUsageSchema.optional(),
  stop_reason: z.string().nullish(),
  content: z.array(blockSchema).optional(),
  content_block: blockSchema.optional(),
  delta: blockSchema.optional(),
});

export const messages: Dialect = {
  path: '/v1/messages',
  bounded: (request, outputTokens) => ({ ...request, max_tokens: atMost(request.max_tokens, outputTokens) }),
  read(events): Reading {
    const pieces = events.flatMap((event) => messageSchema.safeParse(event.message ?? event).data ?? []);
    const blocks = pieces.flatMap(({ content, content_block: opened, delta }) => content ?? opened ?? delta ?? []);
    const counts = pieces.flatMap(({ usage }) => Object.entries(usage ?? {})).filter(([, value]) => value !== null);
    return {
      model: pieces.find(({ model }) => model)?.model,
      stopReason: [...pieces, ...blocks].findLast((each) => each.stop_reason)?.stop_reason ?? undefined,
      usage: Object.fromEntries(counts),
      text: blocks.map(({ text }) => text ?? '').join(''),
      callsTools: blocks.some(({ type }) => type === 'tool_use'),
      error: errorIn(events.find(({ type }) => type === 'error')?.error),
    };
  },
};
