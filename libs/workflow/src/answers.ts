import { z } from 'zod';

// An approval with a blank summary is no approval.
const prose = z.string().trim().min(1);
const path = z.string().min(1).describe('A path from the root of the repository.');
const line = z.int().nonnegative().describe('The line number, or 0 for the file as a whole.');

const findings = z.array(
  z.object({ file: z.string(), line, severity: z.enum(['low', 'medium', 'high']), note: prose }),
);

export const triageAnswerSchema = z.object({
  verdict: z.enum(['confirmed', 'premise_wrong', 'needs_information']),
  summary: prose,
  evidence: z.array(z.object({ file: path, line, note: z.string() })),
});

export const planAnswerSchema = z.object({
  status: z.enum(['planned', 'cannot_plan']),
  summary: prose,
  properties: z.array(z.string()),
  steps: z.array(z.object({ file: path, symbol: z.string(), change: z.string() })),
  files: z.array(path),
  mustPass: z
    .array(z.string())
    .optional()
    .describe('Tests that are red on the base, and that the change must turn green.'),
  userVisible: z.boolean(),
  involvesAi: z.boolean(),
  releaseNote: z.string(),
});

/** A repair's plan also replies to each point of the review. */
export const repairPlanAnswerSchema = planAnswerSchema.extend({
  replies: z.array(
    z.object({
      point: z.int().positive(),
      declined: z.boolean(),
      reply: prose.describe('For the reviewer: what will change, or why nothing should.'),
    }),
  ),
});

export const writerAnswerSchema = z.object({
  status: z.enum(['built', 'cannot_build', 'needs_files']),
  summary: prose,
  files: z.array(path),
});

export const reviewAnswerSchema = z.object({
  verdict: z.enum(['approved', 'changes_requested']),
  summary: prose,
  findings,
});

export const gateAnswerSchema = z.object({
  verdict: z.enum(['accept', 'reject', 'needs_human']),
  summary: prose,
  findings,
});

export const diagnosisAnswerSchema = z.object({
  kind: z.enum(['code', 'test', 'plan', 'environment']),
  evidence: prose,
  direction: prose,
});

export const acceptanceAnswerSchema = z.object({
  checks: z.array(z.object({ claim: prose, result: z.enum(['pass', 'fail', 'could_not_verify']), evidence: prose })),
  usable: z.boolean(),
  findings,
});

export type Finding = z.infer<typeof findings>[number];
export type PlanAnswer = z.infer<typeof planAnswerSchema>;
export type TriageAnswer = z.infer<typeof triageAnswerSchema>;
export type WriterAnswer = z.infer<typeof writerAnswerSchema>;
export type RepairPlanAnswer = z.infer<typeof repairPlanAnswerSchema>;
