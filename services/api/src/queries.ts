import { runIdSchema, statusSchema } from '@andon/run';
import { z } from 'zod';

const position = z.coerce.number().int().nonnegative();
const waitMs = position.max(30_000).default(0).describe('How long to wait for something newer than `after`.');

export const listQuerySchema = z.object({
  status: statusSchema.optional(),
  prefix: z
    .string()
    .regex(/^[\w-]*$/, 'is not the start of a run id')
    .default(''),
  limit: position.min(1).max(1000).default(50),
});
export const runQuerySchema = z.object({ after: position.default(0), waitMs });
export const eventsQuerySchema = z.object({ run: runIdSchema.optional(), after: position.default(0), waitMs });
