import {
  checkSchema,
  commitSchema,
  evidenceSchema,
  hashSchema,
  hunkSchema,
  proofSchema,
  runIdSchema,
  sourceSchema,
  statusSchema,
  testSummarySchema,
} from '@andon/run';
import { globProblem } from '@andon/settings';
import { z } from 'zod';
import { explainRequestSchema, fileSchema, overridesSchema } from './library';

const MAX_TICKET_BYTES = 256 * 1024;

const sizedText = (name: string): z.ZodString =>
  z
    .string()
    .refine((text) => text.trim() !== '', `The ${name} is empty. Say in a sentence or more what you want.`)
    .refine(
      (text) => new TextEncoder().encode(text).length <= MAX_TICKET_BYTES,
      `The ${name} is over 256 kB. Shorten it, and put long logs in a file in the repository.`,
    );
export const ticketSchema = sizedText('ticket');

const glob = z
  .string()
  .min(1)
  .max(1024)
  .superRefine((entry, context) => {
    const problem = globProblem(entry);
    if (problem) context.addIssue({ code: 'custom', message: `a glob ${problem}` });
  });
const globs = z.array(glob).max(100).default([]);

const MAX_PATCH_CHARACTERS = 1_000_000;

export const IDEMPOTENCY_HEADER = 'Idempotency-Key';
export const idempotencyKeySchema = z
  .string()
  .refine(
    (key) => /^[ -~]{1,255}$/.test(key),
    `An ${IDEMPOTENCY_HEADER} has 1 to 255 ASCII characters, as a UUID does.`,
  );

const runCostUsd = z.number().positive().optional().describe("The run's own cap in dollars, within limits.runCostUsd.");

export const startRequestSchema = z.strictObject({
  ticket: ticketSchema,
  ...explainRequestSchema.shape,
  project: z.string().max(100).optional(),
  ref: z
    .string()
    .regex(/^[^\p{C}]{1,100}$/u, 'must be one line of at most 100 characters')
    .optional(),
  allowProtected: globs,
  /** The name that the base was asked for by. If it is a branch of the remote, the pull request aims at it. */
  base: z.string().min(1).max(255).optional(),
  /** A unified diff, for a workflow that starts from a change. */
  patch: z.string().max(MAX_PATCH_CHARACTERS).optional(),
  /** Keeps this run from being pushed, whatever its project says. */
  delivery: z.literal(false).optional(),
  evaluation: z.boolean().optional(),
  overrides: overridesSchema.extend({ runCostUsd }).optional(),
  /** `andon-` serves a repository in which a branch named `andon` rules out `andon/…`. */
  branchPrefix: z.enum(['andon/', 'andon-']).default('andon/'),
});
export type StartRequest = z.input<typeof startRequestSchema>;

const halt = z
  .int()
  .optional()
  .describe('The `seq` of the `run.escalated` event that this replies to. A later stop refuses the reply.');

export const answerRequestSchema = z.strictObject({
  text: sizedText('answer'),
  /** Consents to what a `verify_changed` stop refused. */
  allow: z.boolean().default(false),
  halt,
});

export const retryRequestSchema = z.strictObject({
  /** `andon.yaml` as it is now: null when there is none, absent to keep the run's own. */
  projectFile: fileSchema.nullable().optional(),
  allowProtected: globs,
  /** Without it, the run keeps its cap. */
  overrides: z.strictObject({ runCostUsd }).optional(),
  halt,
});
export type RetryRequest = z.input<typeof retryRequestSchema>;

export const stepViewSchema = z.object({
  node: z.string(),
  attempt: z.int(),
  service: z.string(),
  /** Null until the step ends. */
  outcome: z.string().nullable(),
  /** One or more sentences on how the step went. May be a model's text. */
  summary: z.string().nullable(),
  /** What it is doing while it runs, such as the tool that it called last. */
  activity: z.string().nullable(),
  startedAt: z.string().nullable(),
  durationMs: z.int().nullable(),
  model: z.string().nullable(),
  costUsd: z.number(),
  costEstimated: z.boolean(),
  tokens: z.object({ input: z.int(), output: z.int(), cacheRead: z.int(), cacheWrite: z.int() }),
  findings: z.array(z.object({ file: z.string(), line: z.int(), severity: z.string(), note: z.string() })),
  checks: z.array(checkSchema),
  /** Things that a reader should know, such as that a UX review saw only the diff. */
  notes: z.array(z.string()),
  evidence: z.array(evidenceSchema),
  /** The artifact with the step's transcript or command output, as text. */
  log: hashSchema.nullable(),
});
export type StepView = z.infer<typeof stepViewSchema>;

export const runSummarySchema = z.object({
  id: runIdSchema,
  status: statusSchema,
  title: z.string(),
  repository: z.string(),
  /** Started by `andon eval`. */
  evaluation: z.boolean(),
  reasonCode: z.string().nullable(),
  costUsd: z.number(),
  createdAt: z.string(),
  updatedAt: z.string(),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runViewSchema = runSummarySchema.omit({ reasonCode: true }).extend({
  ticket: z.string(),
  ref: z.string().nullable(),
  project: z.string().nullable(),
  workflow: z.string(),
  reason: z.object({ code: z.string(), message: z.string() }).nullable(),
  /** Which command takes a stopped run further. */
  resumeWith: z.enum(['answer', 'retry']).nullable(),
  pausedUntil: z.string().nullable(),
  source: sourceSchema,
  baseCommit: commitSchema,
  /** Set once the gate has accepted. */
  reviewedCommit: commitSchema.nullable(),
  /** Set once there is a change. Until the run is ready, the name ends in `-unreviewed`. */
  branch: z.string().nullable(),
  /** The newest change, reviewed or not. `diff` is an artifact. */
  change: z.object({ commit: commitSchema, bundle: hashSchema, diff: hashSchema }).nullable(),
  attempts: z.int(),
  costEstimated: z.boolean(),
  files: z.array(z.string()),
  pullRequest: z.object({ number: z.int(), url: z.string(), state: z.enum(['open', 'merged', 'closed']) }).nullable(),
  /** The run that opened the pull request which this one repairs. */
  repairOf: runIdSchema.nullable(),
  /** Whether the newest verified change's tests fail without it, or why that is not known. */
  proof: proofSchema.nullable(),
  /** These four are of the newest verification of `change`. */
  checks: z.array(checkSchema),
  /** Null where no check reports its tests. */
  tests: testSummarySchema.nullable(),
  /** Hunks of source that can be put back without a test noticing, and those for which that was not tried. */
  untested: z.array(hunkSchema),
  untried: z.array(hunkSchema),
  /** What code noticed about the newest change, and whoever merges it should know. */
  notes: z.array(z.string()),
  steps: z.array(stepViewSchema),
  /** That of the newest step in flight. */
  activity: z.string().nullable(),
  /** The sequence number of the run's last event. */
  seq: z.int(),
});
export type RunView = z.infer<typeof runViewSchema>;

/** Bases that are already stored for a repository, newest first. */
export const knownBasesSchema = z.array(sourceSchema.pick({ baseCommit: true, bundles: true }));
export type KnownBases = z.infer<typeof knownBasesSchema>;

/** The body of every response with a status of 400 or above. */
export const errorViewSchema = z.object({ code: z.string(), message: z.string() });
export type ErrorView = z.infer<typeof errorViewSchema>;
