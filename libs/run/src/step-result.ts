import { commandEntrySchema } from '@andon/settings';
import { z } from 'zod';
import { pullRequestSchema } from './forge-facts';
import { reasonSchema } from './reason';
import { hunkSchema, testSummarySchema } from './test-summary';
import { changeSchema, commitSchema, hashSchema, sourceSchema, usageSchema } from './primitives';

export const guardRecordSchema = z.object({
  guard: z.string(),
  /** How much the guard looked at, such as `{ files: 3 }`. */
  examined: z.record(z.string(), z.number()),
  refusal: reasonSchema.optional(),
  /** The refusal went back to the agent within the step, and does not stop the run. */
  sentBack: z.boolean().optional(),
});
export type GuardRecord = z.infer<typeof guardRecordSchema>;

export const checkSchema = z.object({
  command: z.string(),
  exitCode: z.int(),
  durationMs: z.int(),
  /** It failed and passed on one commit. */
  flaky: z.boolean().optional(),
  /** How many tests it reported by name. Unset where only its exit code is known. */
  tests: z.int().nonnegative().optional(),
  /** Its exit code is not 0, and tests that are red or flaky on the base explain that. */
  tolerated: z.boolean().optional(),
});
export type Check = z.infer<typeof checkSchema>;

export const commandsSchema = z.object({
  setup: z.array(commandEntrySchema),
  verify: z.array(commandEntrySchema),
  /** Detected, when andon.yaml names none. */
  uiPaths: z.array(z.string()).optional(),
});
export type Commands = z.infer<typeof commandsSchema>;

/** Whether the change's tests fail without it, or why that is not known. */
export const proofSchema = z.enum([
  'proved',
  'build_failure',
  'passes_without',
  'timed_out',
  'no_tests',
  'only_tests',
  'base_fails',
  'flaky',
  'exit_code_only',
]);
export type Proof = z.infer<typeof proofSchema>;

export const recordedChangeSchema = changeSchema.extend({
  diff: hashSchema,
  /** Every path that the change touches, with both ends of a rename. */
  files: z.array(z.string()),
  /** A refused change is kept for people to read, and no later step builds on it. */
  refused: z.boolean(),
  /** Lockfiles that the writer changed itself, although no dependency changed. */
  handEdited: z.array(z.string()).min(1).optional(),
  /** Paths that a merge could not settle. A writer has to. */
  conflicts: z.array(z.string()).min(1).optional(),
});
export type RecordedChange = z.infer<typeof recordedChangeSchema>;

/** The run's change with what has arrived on the remote since, and the base that it now stands on. */
export const mergeSchema = z.object({ source: sourceSchema, change: recordedChangeSchema });
export type Merge = z.infer<typeof mergeSchema>;

/** A picture or a recording of the running product. */
export const evidenceSchema = z.object({
  kind: z.enum(['screenshot', 'recording']),
  artifact: hashSchema,
  mediaType: z.string(),
  /** The page or step that it shows. A picture of the base and one of the change pair up by it. */
  label: z.string(),
  of: z.enum(['base', 'change']),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** What a step leaves behind, however it ends. */
export const stepTraceSchema = z.object({
  usage: usageSchema.optional(),
  model: z.string().optional(),
  turns: z.int().nonnegative().optional(),
  log: hashSchema.optional(),
  change: recordedChangeSchema.optional(),
});
export type StepTrace = z.infer<typeof stepTraceSchema>;

export const stepResultSchema = stepTraceSchema.extend({
  outcome: z.enum(['passed', 'failed', 'needs_files', 'needs_plan', 'needs_human', 'merged', 'stopped']),
  /** Why, when the outcome is `stopped`. */
  reason: reasonSchema.optional(),
  report: hashSchema.optional(),
  /** The commit that the step judged. */
  commit: commitSchema.optional(),
  checks: z.array(checkSchema).optional(),
  commands: commandsSchema.optional(),
  proof: proofSchema.optional(),
  /** Unset where no check reports its tests. */
  tests: testSummarySchema.optional(),
  /** Every check's report, test by test. */
  testResults: hashSchema.optional(),
  /** Hunks of source that can be put back without a test noticing, and those for which that was not tried. */
  untested: z.array(hunkSchema).optional(),
  untried: z.array(hunkSchema).optional(),
  userVisible: z.boolean().optional(),
  /** A plan's files, and those of them for which it gives a step. */
  planned: z.array(z.string()).optional(),
  explained: z.array(z.string()).optional(),
  /** A plan's tests that are red on the base, and that the change must turn green. */
  mustPass: z.array(z.string()).optional(),
  /** From delivery: the merge that has to be judged first, or else the pull request that has the commit. */
  merge: mergeSchema.optional(),
  pullRequest: pullRequestSchema.optional(),
  evidence: z.array(evidenceSchema).optional(),
  notes: z.array(z.string()).optional(),
});
export type StepResult = z.infer<typeof stepResultSchema>;

export const releaseCauseSchema = z.enum(['limited', 'crashed', 'interrupted', 'lost', 'cancelled', 'unneeded']);

/** How a worker hands a step back: done, or to be run again. */
export const stepEndingSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('finished'), result: stepResultSchema, guards: z.array(guardRecordSchema) }),
  z.object({
    kind: z.literal('released'),
    cause: releaseCauseSchema.extract(['limited', 'crashed', 'interrupted']),
    trace: stepTraceSchema,
    detail: hashSchema.optional(),
    retryAfterMs: z.number().nonnegative().optional(),
  }),
]);
export type StepEnding = z.infer<typeof stepEndingSchema>;

/** The content of a step's `report` artifact. */
export const reportSchema = z.object({
  summary: z.string(),
  findings: z.array(z.object({ file: z.string(), line: z.int(), severity: z.string(), note: z.string() })).default([]),
  /** The whole of it as later agents read it: an answer, or the output of the checks. */
  text: z.string(),
});
export type Report = z.infer<typeof reportSchema>;
