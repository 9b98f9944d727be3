import { z } from 'zod';
import { faultsSchema, nameSchema, projectSchema, type IntakeConfig } from './projects';
import { TICKET_SOURCES } from './sources';

/** The types of a source's keys stay its own. */
const keysOf = (part: 'settings' | 'projectSettings'): Record<never, never> =>
  Object.fromEntries(TICKET_SOURCES.flatMap((source) => Object.entries(source[part] ?? {})));

/** The keys of config.yaml for projects, forges and ticket sources. */
export const intakeSettings = {
  ...keysOf('settings'),
  pollMinutes: z.number().positive().default(10).describe('How often forges are asked for what webhooks missed.'),
  faults: faultsSchema.optional().describe('The repository in which Andon files its own faults.'),
  projects: z
    .record(nameSchema, projectSchema.safeExtend(keysOf('projectSettings')) as typeof projectSchema)
    .default({})
    .describe('Named groups of repositories, with their settings.'),
};

/** What one key asks of another. */
export function checkIntakeSettings(config: IntakeConfig, context: z.RefinementCtx): void {
  for (const source of TICKET_SOURCES)
    source.checkSettings(config, (path, message) => context.addIssue({ code: 'custom', path, message }));
}
