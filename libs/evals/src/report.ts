import { rateSchema, scoreSchema, stepViewSchema } from '@andon/protocol';
import { z } from 'zod';
import { mean, rateOverCases } from './rates';

/** One run of one case. A defect passes when it is caught, and a twin when it is approved. */
const trialSchema = z.object({
  case: z.string(),
  about: z.string(),
  digest: z.string(),
  kind: z.enum(['ticket', 'defect', 'twin']),
  effort: z.string().nullable(),
  repeat: z.int(),
  outcome: z.enum(['pass', 'fail', 'error']),
  detail: z.string(),
  /** Null, like `status`, if no run was started. */
  runId: z.string().nullable(),
  status: z.string().nullable(),
  reason: z.string().nullable(),
  models: z.array(z.string()),
  costUsd: z.number(),
  costEstimated: z.boolean(),
  turns: z.int(),
  retries: z.int(),
  files: z.array(z.string()),
  findings: stepViewSchema.shape.findings,
  grades: z.array(scoreSchema),
  gradingUsd: z.number(),
  /** Why the scorers could not be asked. */
  gradingError: z.string().optional(),
});
export type Trial = z.infer<typeof trialSchema>;

/** Counts are of trials. `tickets`, `planted` and `twins` include those that ended in an error; the rates do not. */
const summarySchema = z.object({
  tickets: z.int(),
  passed: z.int(),
  failed: z.int(),
  planted: z.int(),
  caught: z.int(),
  missed: z.int(),
  twins: z.int(),
  twinsApproved: z.int(),
  falseAlarms: z.int(),
  errors: z.int(),
  passRate: rateSchema.nullable(),
  catchRate: rateSchema.nullable(),
  falseAlarmRate: rateSchema.nullable(),
  /** Runs and grades together. */
  costUsd: z.number(),
  costEstimated: z.boolean(),
  /** The mean over runs that reached a verdict, without grades. */
  runCostUsd: z.number().nullable(),
});
export type Summary = z.infer<typeof summarySchema>;

export const reportSchema = summarySchema.extend({
  name: z.string(),
  set: z.string(),
  startedAt: z.string(),
  andonVersion: z.string(),
  repeats: z.int(),
  ceilingUsd: z.number(),
  efforts: z.array(summarySchema.extend({ effort: z.string().nullable() })),
  trials: z.array(trialSchema),
});
export type Report = z.infer<typeof reportSchema>;
export type ReportHeader = Omit<Report, keyof Summary | 'efforts' | 'trials'>;

/** Whether a trial counts for a rate, or undefined if it has no say in it. */
export type Measure = (trial: Trial) => boolean | undefined;

const measure =
  (kind: Trial['kind'], counted: Trial['outcome']): Measure =>
  (trial) =>
    trial.kind === kind && trial.outcome !== 'error' ? trial.outcome === counted : undefined;

export const MEASURES = {
  passed: measure('ticket', 'pass'),
  caught: measure('defect', 'pass'),
  falseAlarms: measure('twin', 'fail'),
};

/** The results of each case's repeats. A case that was edited is another case. */
export function resultsByCase(trials: readonly Trial[], counts: Measure): Map<string, boolean[]> {
  const results = new Map<string, boolean[]>();
  for (const trial of trials) {
    const [key, result] = [`${trial.digest} ${trial.case}`, counts(trial)];
    if (result !== undefined) results.set(key, [...(results.get(key) ?? []), result]);
  }
  return results;
}

const inWholeMicroUsd = (usd: number): number => Math.round(usd * 1e6) / 1e6;

export function summarise(trials: readonly Trial[]): Summary {
  const count = (kind: Trial['kind'], outcome?: Trial['outcome']): number =>
    trials.filter((trial) => trial.kind === kind && (outcome ?? trial.outcome) === trial.outcome).length;
  const rate = (counts: Measure): Summary['passRate'] => rateOverCases([...resultsByCase(trials, counts).values()]);
  const judged = trials.filter(({ outcome }) => outcome !== 'error');
  return {
    tickets: count('ticket'),
    passed: count('ticket', 'pass'),
    failed: count('ticket', 'fail'),
    planted: count('defect'),
    caught: count('defect', 'pass'),
    missed: count('defect', 'fail'),
    twins: count('twin'),
    twinsApproved: count('twin', 'pass'),
    falseAlarms: count('twin', 'fail'),
    errors: trials.length - judged.length,
    passRate: rate(MEASURES.passed),
    catchRate: rate(MEASURES.caught),
    falseAlarmRate: rate(MEASURES.falseAlarms),
    costUsd: inWholeMicroUsd(trials.reduce((sum, trial) => sum + trial.costUsd + trial.gradingUsd, 0)),
    costEstimated: trials.some(({ costEstimated }) => costEstimated),
    runCostUsd: judged.length > 0 ? inWholeMicroUsd(mean(judged.map(({ costUsd }) => costUsd))) : null,
  };
}

export function reportOf(header: ReportHeader, trials: Trial[]): Report {
  const efforts = [...new Set(trials.map(({ effort }) => effort))].map((effort) => ({
    effort,
    ...summarise(trials.filter((trial) => trial.effort === effort)),
  }));
  return { ...header, ...summarise(trials), efforts, trials };
}
