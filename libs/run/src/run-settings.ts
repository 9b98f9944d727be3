import { configSchema, projectFileSchema, projectReviewSettings, reviewSettings } from '@andon/settings';
import { effortSchema, graphSchema, toolNameSchema } from '@andon/workflow';
import { z } from 'zod';
import { hashSchema } from './vocabulary';

const fixedAgentSchema = z.object({
  name: z.string(),
  model: z.string(),
  effort: effortSchema.optional(),
  tools: z.array(toolNameSchema).optional(),
  brief: hashSchema,
});
export type FixedAgent = z.infer<typeof fixedAgentSchema>;

/** Everything but the ticket and the base that a run depends on. Only a person's `retry` replaces it. */
export const runSettingsSchema = configSchema.pick({ prices: true, limits: true, sandbox: true }).extend({
  executor: z.enum(['anthropic', 'claude']),
  ...reviewSettings,
  review: z.object(projectReviewSettings).optional(),
  project: projectFileSchema,
  allowProtected: z.array(z.string()),
  /** By node id. */
  agents: z.record(z.string(), fixedAgentSchema),
});
export type RunSettings = z.infer<typeof runSettingsSchema>;

export const fixedWorkflowSchema = z.object({ name: z.string(), graph: graphSchema });
