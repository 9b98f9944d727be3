import { commitSchema, guardRecordSchema, hashSchema, matchSchema, runIdSchema, statusSchema } from '@andon/run';
import { z } from 'zod';
import { runSummarySchema } from './runs';

const line = z
  .string()
  .max(200)
  .regex(/^\P{Cc}*$/u, 'must be one line of text');

export const runSearchQuerySchema = z.object({
  q: line.default('').describe('Words that must all be in the ticket, id, reference, project, repository or reason.'),
  status: z
    .enum([...statusSchema.options, 'active', 'inbox'])
    .optional()
    .describe('`active` is queued, running or paused. `inbox` needs a person, and is not part of an evaluation.'),
  project: line.optional(),
  before: runIdSchema.optional().describe('The `next` of the page before.'),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});
export type RunSearchQuery = z.infer<typeof runSearchQuerySchema>;

const runSearchResultSchema = runSummarySchema
  .pick({ id: true, status: true, title: true, repository: true, evaluation: true, reasonCode: true, costUsd: true })
  .extend({
    ref: z.string().nullable(),
    project: z.string().nullable(),
    /** Where the run is, or where it would go on. */
    node: z.string().nullable(),
    createdAt: z.string(),
  });
export type RunSearchResult = z.infer<typeof runSearchResultSchema>;

export const runPageSchema = z.object({ runs: z.array(runSearchResultSchema), next: runIdSchema.nullable() });
export type RunPage = z.infer<typeof runPageSchema>;

export const runCountsSchema = z.object({
  inbox: z.int(),
  active: z.int(),
  /** The position of the newest event. Pass it to `/api/events` as `after`. */
  position: z.int(),
});
export type RunCounts = z.infer<typeof runCountsSchema>;

const runGraphSchema = z.object({
  /** The first is where every run starts. */
  nodes: z.array(
    z.object({
      id: z.string(),
      kind: z.string(),
      role: z.string().nullable(),
      when: z.string().nullable(),
      visits: z.int(),
    }),
  ),
  edges: z.array(z.object({ from: z.string(), to: z.string(), failing: z.boolean(), taken: z.boolean() })),
});
export type RunGraph = z.infer<typeof runGraphSchema>;

/** What a run's page shows beyond its view. A `step` counts the view's steps from 1. */
export const runDetailSchema = z.object({
  graph: runGraphSchema,
  /** `step` is null for a guard that judged the run as a whole. */
  guards: z.array(guardRecordSchema.extend({ step: z.int().nullable() })),
  /** Each change that the run has held, and the steps that judged that very commit. */
  changes: z.array(
    z.object({ commit: commitSchema, diff: hashSchema, refused: z.boolean(), judgedBy: z.array(z.int()) }),
  ),
  /** What people did, each after so many steps. `text` is an artifact. */
  actions: z.array(
    z.object({ type: z.string(), actor: z.string(), at: z.string(), afterStep: z.int(), text: hashSchema.nullable() }),
  ),
  /** Which libraries applied to the repository, and why each node has its agent. */
  match: matchSchema.nullable(),
  agents: z.array(
    z.object({
      node: z.string(),
      name: z.string(),
      model: z.string(),
      reason: z.string(),
      skills: z.array(z.string()),
    }),
  ),
  /** What the run takes now. `allow` is consent to the change that was refused. */
  takes: z.array(z.enum(['answer', 'allow', 'retry', 'cancel'])),
  /** The stop that an answer or a retry would reply to. */
  halt: z.int().nullable(),
  /** The line that ends the `reason.message` of a stopped run, worded for the command line. */
  nextStep: z.string().nullable(),
  /** The same advice, without the command. */
  remedy: z.string().nullable(),
  /** The run's own cap, which only a retry that names another changes. */
  costCapUsd: z.number().nullable(),
});
export type RunDetail = z.infer<typeof runDetailSchema>;

export const flowQuerySchema = z.object({
  days: z.coerce.number().int().min(1).max(366).default(30).describe('UTC days, today included.'),
  project: line.optional(),
});
export type FlowQuery = z.infer<typeof flowQuerySchema>;

export const flowSchema = z.object({
  /** Runs that began in the period, evaluations aside. */
  runs: z.int(),
  /** The newest of them, which the figures below are taken from. */
  examined: z.int(),
  /** Every stop for a person, answered since or not. */
  stops: z.array(z.object({ code: z.string(), count: z.int() })),
  steps: z.array(z.object({ node: z.string(), count: z.int(), medianMs: z.number(), p90Ms: z.number() })),
});
export type Flow = z.infer<typeof flowSchema>;

/** A change's stored diff is made for reading. This pattern finds a line where it left bytes out, so that it cannot be applied. */
export const OMITTED_BYTES_PATTERN = '^(Binary files|encoding) |[\uFFFD␀]|\\[secret removed';
