import type { ScorerDefinition } from '@andon/library';
import { roleOf, type Run, type Step } from '@andon/run';
import type { ScoringSettings } from '@andon/settings';
import { hash } from 'node:crypto';

export const digestOf = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts));

/** Grades that were given under different rubrics or by different models are not averaged together. */
export const rubricOf = ({ rubric, labels, passingScore, model }: ScorerDefinition): string =>
  digestOf(rubric, labels, passingScore, model).slice(0, 16);

/** The steps in which one of the scorer's agents, named or by role, gave an answer. */
export function gradedSteps(run: Run, { agents }: ScorerDefinition): Step[] {
  const named = agents.map((name) => name.toLowerCase());
  return run.steps.filter((step) => {
    const agent = run.settings.agents[step.node];
    const hasAnswered = step.result?.report !== undefined && step.outcome !== 'stopped';
    return (
      agent && hasAnswered && [agent.name, roleOf(run, step) ?? ''].some((name) => named.includes(name.toLowerCase()))
    );
  });
}

export const samplingRateOf = ({ samplingRate = 100 }: ScorerDefinition, settings: ScoringSettings): number =>
  Math.min(samplingRate, settings.samplingRate);

/** Decided by the run's id, so that every replica draws the same sample. */
export const isSampled = (runId: string, scorer: string, percent: number): boolean =>
  (parseInt(digestOf(runId, scorer).slice(0, 8), 16) / 2 ** 32) * 100 < percent;
