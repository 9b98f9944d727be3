import { hashSchema, runIdSchema } from '@andon/run';
import { z } from 'zod';
import { waitMsSchema } from './event-waiter';

const line = z.string().regex(/^[^\p{C}]{1,300}$/u, 'must be one line of at most 300 characters');

export const eventsQuerySchema = z.object({
  run: runIdSchema.optional(),
  type: z
    .string()
    .max(1000)
    .refine((text) => !/\*[^,]*\*[^,]*\*[^,]*\*/.test(text), 'may hold at most three * in a type')
    .regex(/^[a-z_.*]+(,[a-z_.*]+){0,50}$/, 'must be types with commas between them, such as run.escalated,guard.*')
    .optional(),
  project: line.optional(),
  actor: line.optional(),
  since: z.iso.datetime({ offset: true }).optional(),
  after: z
    .string()
    .regex(/^(now|\d{1,15}|[a-z][a-z0-9-]*:\d{1,9})$/, 'must be a cursor, an event as STREAM:SEQ, or now')
    .default('0')
    .describe('A cursor, an event as STREAM:SEQ, or `now`.'),
  afterHash: hashSchema.optional().describe('The `cursorHash` that came with the cursor.'),
  waitMs: waitMsSchema,
});
export type EventsQuery = z.infer<typeof eventsQuerySchema>;
