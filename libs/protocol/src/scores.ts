import { runIdSchema } from '@andon/run';
import { z } from 'zod';

/** One scorer's grade of one run. */
export const scoreSchema = z.object({
  runId: runIdSchema,
  project: z.string().nullable(),
  scorer: z.string(),
  /** Changes with the scorer's text, labels or model. */
  rubric: z.string(),
  /** An `error` has no label, score or pass, and counts in no average. */
  state: z.enum(['grading', 'graded', 'error']),
  label: z.string().nullable(),
  /** What the rubric gives for that label. */
  score: z.number().nullable(),
  passed: z.boolean().nullable(),
  /** The model's reasoning, or the cause of an error. */
  explanation: z.string(),
  model: z.string(),
  costUsd: z.number(),
  at: z.string(),
});
export type Score = z.infer<typeof scoreSchema>;

/** A share from 0 to 1, with its 95% interval. */
export const rateSchema = z.object({ value: z.number(), low: z.number(), high: z.number() });
export type Rate = z.infer<typeof rateSchema>;

/** The grades under a scorer's present rubric. The runs of evals are left out. */
const scorerSummarySchema = z.object({
  name: z.string(),
  description: z.string(),
  /** The percentage of finished runs that it grades unasked. */
  samplingRate: z.number(),
  graded: z.int(),
  passed: z.int(),
  errors: z.int(),
  /** Null, like `meanScore`, until a run is graded. */
  passRate: rateSchema.nullable(),
  meanScore: z.number().nullable(),
  labels: z.array(z.object({ value: z.string(), score: z.number(), count: z.int() })),
  costUsd: z.number(),
});
export type ScorerSummary = z.infer<typeof scorerSummarySchema>;

export const scoresQuerySchema = z.object({
  days: z.coerce.number().int().min(1).max(3650).default(30).describe('How far back to look. Ignored with `run`.'),
  project: z.string().max(100).optional(),
  run: runIdSchema.optional(),
  limit: z.coerce.number().int().min(0).max(1000).default(50).describe('Most entries in `scores`.'),
});

export const scoresViewSchema = z.object({
  /** A model gave every grade, and no person checked it. Say so wherever they are shown. */
  gradedBy: z.literal('model'),
  scorers: z.array(scorerSummarySchema),
  /** Newest first. */
  scores: z.array(scoreSchema),
});
export type ScoresView = z.infer<typeof scoresViewSchema>;

export const gradeRequestSchema = z.strictObject({
  run: runIdSchema,
  /** Without it, every scorer that applies to the run. */
  scorer: z.string().max(200).optional(),
  /** Tightens what this request may spend in all. */
  maxCostUsd: z.number().positive().optional(),
});
export type GradeRequest = z.infer<typeof gradeRequestSchema>;

export const gradesSchema = z.object({
  scores: z.array(scoreSchema),
  /** What this request spent. A grade that was already there costs nothing. */
  spentUsd: z.number(),
});
export type Grades = z.infer<typeof gradesSchema>;

/** What an eval needs to state its ceiling. */
export const evalBudgetSchema = z.object({
  runCostUsd: z.number(),
  dayCostUsd: z.number(),
  dayLeftUsd: z.number(),
  scoring: z.object({ scorers: z.int(), gradeCostUsd: z.number(), dayCostUsd: z.number(), dayLeftUsd: z.number() }),
});
export type EvalBudget = z.infer<typeof evalBudgetSchema>;
