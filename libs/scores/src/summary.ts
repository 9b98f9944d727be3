import { mean, rateOf } from '@andon/evals/rates';
import type { ScorerDefinition } from '@andon/library';
import type { ScorerSummary } from '@andon/protocol';
import type { ScoringSettings } from '@andon/settings';
import { costUsdOf, type Attempt } from './score-log';
import { rubricOf, samplingRateOf } from './scorers';

/** Of attempts that are newest first, the newest for each run and scorer. */
export function newest(attempts: readonly Attempt[]): Attempt[] {
  const seen = new Set<string>();
  return attempts.filter(({ runId, scorer }) => !seen.has(`${runId} ${scorer}`) && seen.add(`${runId} ${scorer}`));
}

export function summaryOf(
  scorer: ScorerDefinition,
  attempts: readonly Attempt[],
  settings: ScoringSettings,
): ScorerSummary {
  const own = attempts.filter((attempt) => attempt.scorer === scorer.name && !attempt.evaluation);
  const rubric = rubricOf(scorer);
  const current = newest(own.filter((attempt) => attempt.rubric === rubric));
  const grades = current.flatMap(({ grade }) => grade ?? []);
  const passed = grades.filter((grade) => grade.passed).length;
  return {
    name: scorer.name,
    description: scorer.description,
    samplingRate: samplingRateOf(scorer, settings),
    graded: grades.length,
    passed,
    errors: current.filter(({ state }) => state === 'error').length,
    passRate: rateOf(passed / grades.length, grades.length),
    meanScore: grades.length > 0 ? mean(grades.map(({ score }) => score)) : null,
    labels: scorer.labels.map(({ value, score }) => ({
      value,
      score,
      count: grades.filter(({ label }) => label === value).length,
    })),
    costUsd: own.reduce((sum, attempt) => sum + costUsdOf(attempt), 0),
  };
}
