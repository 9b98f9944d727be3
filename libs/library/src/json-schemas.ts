import { projectFileSchema } from '@andon/settings';
import { z } from 'zod';
import { fullConfigSchema } from './config';

/** The schemas that editors use, by their file name in `schemas/`. */
export function jsonSchemas(): Record<string, object> {
  const publish = (title: string, schema: z.ZodType): object => ({
    title,
    ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }),
  });
  return {
    'config.schema.json': publish("Andon's config.yaml: the operator's settings", fullConfigSchema),
    'andon.schema.json': publish("andon.yaml: a repository's settings", projectFileSchema),
  };
}
