import { EVENT_DATA_SCHEMAS, EVENT_VERSION, hashSchema } from '@andon/run';
import { z } from 'zod';

export const eventViewSchema = z.object({
  stream: z.string(),
  runId: z.string().nullable(),
  seq: z.int(),
  type: z.string(),
  version: z.int(),
  at: z.string(),
  actor: z.string(),
  data: z.record(z.string(), z.unknown()),
  previousHash: hashSchema.nullable(),
  hash: hashSchema,
});
export type EventView = z.infer<typeof eventViewSchema>;

export const eventPageSchema = z.object({
  events: z.array(eventViewSchema),
  /** Pass it as `after` to get the events that follow. */
  cursor: z.string(),
  /** Of the event at the cursor. Pass it as `afterHash`, and another log, such as a restored one, is refused. */
  cursorHash: z.string().optional(),
});
export type EventPage = z.infer<typeof eventPageSchema>;

// As input, so that a reader's copy goes on accepting events to which a later release has added a field.
function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const open = ({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void => {
    if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
  };
  return { ...z.toJSONSchema(schema, { io: 'input', override: open }), $schema: undefined };
}

const cloudEventSchema = z.object({
  specversion: z.literal('1.0'),
  id: z.string().describe('The stream and the sequence number, as STREAM:SEQ. A repeat has the same id.'),
  source: z.string().describe('/andon/STREAM'),
  type: z.string().startsWith('andon.'),
  time: z.string(),
  datacontenttype: z.literal('application/json'),
  dataschema: z.string().optional().describe('The $id of one of the definitions in this document.'),
  traceparent: z.string().optional().describe("The run's trace."),
  data: eventViewSchema.optional().describe('Left out when it exceeds the largest message that NATS takes.'),
});

/** One JSON Schema for all that is published on `andon.events.>`, with a definition for each type of a run's event. */
export function eventSchemas(): Record<string, unknown> {
  const types = Object.entries(EVENT_DATA_SCHEMAS);
  const idOf = (type: string): string => `urn:andon:event:${type}:${EVENT_VERSION}`;
  const definitions = types.map(([type, data]) => {
    const event = eventViewSchema.extend({ type: z.literal(type), version: z.literal(EVENT_VERSION), data });
    return [type, { $id: idOf(type), ...jsonSchemaOf(event) }] as const;
  });
  return {
    ...jsonSchemaOf(cloudEventSchema),
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'A CloudEvent of Andon',
    allOf: types.map(([type]) => ({
      if: { properties: { type: { const: `andon.${type}` }, source: { type: 'string', pattern: '^/andon/run-' } } },
      then: { properties: { data: { $ref: idOf(type) } } },
    })),
    $defs: Object.fromEntries(definitions),
  };
}
