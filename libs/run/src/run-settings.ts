import {
  configSchema,
  executorsSchema,
  projectFileSchema,
  projectReviewSettings,
  reviewSettings,
} from '@andon/settings';
import { effortSchema, graphSchema, roleSchema, toolNameSchema } from '@andon/workflow';
import { z } from 'zod';
import { hashSchema } from './primitives';

const fixedAgentSchema = z.object({
  name: z.string(),
  model: z.string(),
  effort: effortSchema.optional(),
  tools: z.array(toolNameSchema).optional(),
  brief: hashSchema,
  /** Set when it is not the run's. */
  executor: z.string().optional(),
  library: z.string().optional(),
  /** Why this agent has the node. */
  reason: z.string().optional(),
  skills: z.array(z.object({ name: z.string(), library: z.string(), text: hashSchema })).optional(),
});
export type FixedAgent = z.infer<typeof fixedAgentSchema>;

const traitSchema = z.object({ name: z.string(), evidence: z.string() });

/** What was found in the repository, and what followed from it. */
export const matchSchema = z.object({
  languages: z.array(traitSchema),
  frameworks: z.array(traitSchema),
  libraries: z.array(z.object({ name: z.string(), applies: z.boolean(), reason: z.string() })),
  workflow: z.object({ name: z.string(), library: z.string().nullable(), reason: z.string() }),
});
export type Match = z.infer<typeof matchSchema>;

/** Everything but the ticket and the base that a run depends on. Only a person's `retry` replaces it. */
export const runSettingsSchema = configSchema.pick({ prices: true, limits: true, sandbox: true }).extend({
  executor: z.string(),
  /** The settings of those that this run uses. */
  executors: executorsSchema.optional(),
  ...reviewSettings,
  review: z.object(projectReviewSettings).optional(),
  project: projectFileSchema,
  allowProtected: z.array(z.string()),
  /** Globs of what the base's CI takes from outside its usual places, which is protected too. */
  ciIncludes: z.array(z.string()).optional(),
  /** By node id. */
  agents: z.record(z.string(), fixedAgentSchema),
  match: matchSchema.optional(),
  /** What the run was started with beside config.yaml. A retry keeps it. */
  overrides: z
    .object({
      model: z.string().optional(),
      effort: effortSchema.optional(),
      roles: z.array(roleSchema).optional(),
      /** Null when the run has no cap of its own. */
      runCostUsd: z.number().positive().nullish(),
    })
    .optional(),
});
export type RunSettings = z.infer<typeof runSettingsSchema>;

export const fixedWorkflowSchema = z.object({ name: z.string(), graph: graphSchema });
