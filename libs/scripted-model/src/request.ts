import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';

const objectSchema = z.looseObject({ properties: z.record(z.string(), z.unknown()).optional() }).optional();

export const bodySchema = z.looseObject({
  model: z.string(),
  stream: z.boolean().optional(),
  messages: z.array(z.looseObject({ role: z.string(), content: z.unknown() })),
  tools: z.array(z.looseObject({ name: z.string(), input_schema: objectSchema })).optional(),
  max_tokens: z.int().optional(),
  output_config: z
    .looseObject({ effort: z.string().optional(), format: z.looseObject({ schema: objectSchema }).optional() })
    .optional(),
});
export type Body = z.infer<typeof bodySchema>;

const failedCallSchema = z.object({ type: z.literal('tool_result'), is_error: z.literal(true) });

export const hasFailedCall = ({ messages }: Body): boolean =>
  messages.flatMap(({ content }) => content).some((block) => failedCallSchema.safeParse(block).success);

export interface Request<Sent = Body> {
  role: string;
  runId: string;
  /** Counted from 1, per run and role. */
  conversation: number;
  headers: IncomingHttpHeaders;
  body: Sent;
  /** The body as it was sent. */
  text: string;
}
