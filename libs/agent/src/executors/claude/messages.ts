import { z } from 'zod';
import { reportedUsageSchema } from '../../cost/meter';
import { parseJson } from '../../json';
import { stopDetailsSchema } from '../../refusal';

const count = z.int().nonnegative().default(0);

const initSchema = z.object({
  type: z.literal('system'),
  subtype: z.literal('init'),
  tools: z.array(z.string()),
  mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })),
});

const systemSchema = z.discriminatedUnion('subtype', [
  initSchema,
  z.object({ type: z.literal('system'), subtype: z.literal('status'), status: z.literal('requesting') }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    error_status: z.number().nullish(),
    retry_delay_ms: z.number().default(0),
  }),
]);

const streamEventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message_start'),
    message: z.object({ id: z.string(), model: z.string(), usage: reportedUsageSchema }),
  }),
  z.object({ type: z.literal('content_block_delta'), delta: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('message_delta'),
    delta: z.object({ stop_reason: z.string().nullish(), stop_details: stopDetailsSchema }),
    usage: reportedUsageSchema,
  }),
]);

const assistantSchema = z.object({
  type: z.literal('assistant'),
  error: z.string().nullish(),
  message: z.object({
    id: z.string().default(''),
    model: z.string(),
    stop_reason: z.string().nullish(),
    stop_details: stopDetailsSchema,
    usage: reportedUsageSchema.default({}),
    content: z.array(
      z.looseObject({
        type: z.string(),
        text: z.string().optional(),
        name: z.string().optional(),
        input: z.unknown().optional(),
      }),
    ),
  }),
});

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  api_error_status: z.number().nullish(),
  api_error_type: z.string().nullish(),
  api_error_code: z.string().nullish(),
  stop_reason: z.string().nullish(),
  result: z.string().nullish(),
  errors: z.array(z.string()).default([]),
  structured_output: z.unknown().optional(),
  modelUsage: z
    .record(
      z.string(),
      z.object({
        inputTokens: count,
        outputTokens: count,
        cacheReadInputTokens: count,
        cacheCreationInputTokens: count,
      }),
    )
    .default({}),
});

const messageSchema = z.discriminatedUnion('type', [
  systemSchema,
  assistantSchema,
  resultSchema,
  z.object({ type: z.literal('stream_event'), event: streamEventSchema }),
  z.object({ type: z.literal('rate_limit_event'), rate_limit_info: z.object({ resetsAt: z.number().nullish() }) }),
]);

export type Message = z.infer<typeof messageSchema>;
export type InitMessage = z.infer<typeof initSchema>;
export type AssistantMessage = z.infer<typeof assistantSchema>;
export type ResultMessage = z.infer<typeof resultSchema>;
export type StreamEvent = z.infer<typeof streamEventSchema>;

/** The CLI prints much else, and more with each release. Skipping it is safe, since success needs the lines above. */
export const parseMessage = (line: string): Message | undefined => messageSchema.safeParse(parseJson(line)).data;
