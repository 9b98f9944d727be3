import { z } from 'zod';
import { hiddenTextSchema, requestKeySchema as requestKey, runRequestSchema } from './events';
import { noticeSchema, observationSchema, targetSchema } from './forge-facts';
import { runSettingsSchema } from './run-settings';
import { hashSchema } from './primitives';

const removed = hiddenTextSchema.optional();
/** The halt that a reply was written to. It does not apply to a later one. */
const halt = z.int().optional();

/** What the API may ask of the engine. */
export const outsideCommandSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('request'), request: runRequestSchema, removed }),
  z.object({ type: z.literal('answer'), text: hashSchema, allow: z.boolean().optional(), removed, halt, requestKey }),
  z.object({
    type: z.literal('retry'),
    settings: runSettingsSchema,
    target: targetSchema.optional(),
    halt,
    requestKey,
  }),
  z.object({ type: z.literal('cancel') }),
  z.object({ type: z.literal('observe'), observation: observationSchema }),
  z.object({ type: z.literal('notice'), notice: noticeSchema }),
]);
export type OutsideCommand = z.infer<typeof outsideCommandSchema>;
