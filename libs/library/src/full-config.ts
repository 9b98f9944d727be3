import { configSchema, parseYaml, refuseBadGlobs, unlessProblems, type Parsed, type TextFile } from '@andon/settings';
import { checkIntakeSettings, intakeSettings } from '@andon/ticket-sources';
import type { z } from 'zod';
import { executorProblems } from './executor-problems';

/** All of config.yaml, with the keys that forges and ticket sources declare. */
export const fullConfigSchema = configSchema.extend(intakeSettings);
export type FullConfig = z.infer<typeof fullConfigSchema>;

export function parseConfig(file: TextFile): Parsed<FullConfig> {
  const schema = fullConfigSchema.superRefine(checkIntakeSettings).superRefine(({ projects }, context) => {
    for (const [name, { allowProtected: entries }] of Object.entries(projects))
      refuseBadGlobs([{ path: ['projects', name, 'allowProtected'], entries }], context);
  });
  const config = parseYaml(file, schema, { blankIsAbsent: true });
  return config.ok ? unlessProblems(executorProblems(config.value), config.value.content) : config;
}
