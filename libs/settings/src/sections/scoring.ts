import { z } from 'zod';

const scoringSchema = z.strictObject({
  samplingRate: z
    .number()
    .min(0)
    .max(100)
    .default(0)
    .describe("The percentage of finished runs that scorers grade unasked. A scorer's own lower rate applies."),
  gradeCostUsd: z.number().positive().default(0.5).describe('Most that one grade may spend, in dollars.'),
  dayCostUsd: z
    .number()
    .positive()
    .default(5)
    .describe('Most that all grading may spend in one UTC day, in dollars. It is apart from the budgets of runs.'),
});

export const scoringSettings = { scoring: scoringSchema.prefault({}) };
export type ScoringSettings = z.infer<typeof scoringSchema>;
