import { chooseExecutor, assignExecutor } from '@andon/agent/executors';
import type { ScorerDefinition } from '@andon/library';
import { NO_USAGE, type Usage } from '@andon/run';
import { GRADING_TIMEOUT_MS, type Entry } from '@andon/scores';
import type { Config } from '@andon/settings';
import { askAgent } from '@andon/step/standalone';
import type { GradingQuestion } from './grading-question';

const MAX_TURNS = 4;
/** A role that may write nothing. */
const ROLE = 'CUSTOM';

export interface Asking {
  runId: string;
  scorer: ScorerDefinition;
  question: GradingQuestion;
  config: Config;
  env: NodeJS.ProcessEnv;
  allowanceMicroUsd: number;
  signal: AbortSignal;
}

/** Without a grade, the explanation is the cause. */
export interface Reply extends Pick<Entry, 'grade' | 'model'> {
  explanation: string;
  usage: Usage;
}

export async function askScorer({ scorer, question, config, env, ...call }: Asking): Promise<Reply> {
  const executor = await chooseExecutor(config.executor, env, config);
  if (!executor.ok) return { model: scorer.model, explanation: executor.message, usage: NO_USAGE };
  const agent = { name: scorer.name, description: '', agentType: ROLE, model: scorer.model, brief: '' } as const;
  const placed = await assignExecutor(agent, [], {
    config,
    runExecutor: executor.name,
    choose: () => Promise.resolve(executor),
  });
  if (!placed.ok) return { model: scorer.model, explanation: placed.message, usage: NO_USAGE };
  const { model } = placed;

  const result = await askAgent({
    ...call,
    ...question,
    role: ROLE,
    model,
    executor: executor.name,
    executors: config.executors,
    env,
    system: () => question.system,
    prices: config.prices,
    timeoutMs: GRADING_TIMEOUT_MS,
    maxTurns: MAX_TURNS,
    onProgress: () => undefined,
  });
  const { usage } = result;
  if (result.kind === 'over_budget')
    return {
      model,
      usage,
      explanation: `Grading this run would cost more than $${call.allowanceMicroUsd / 1e6}. Raise scoring.gradeCostUsd.`,
    };
  if (result.kind !== 'ok') return { model, usage, explanation: result.message };
  const { label, explanation } = result.answer;
  const { score } = scorer.labels.find(({ value }) => value === label) as ScorerDefinition['labels'][number];
  return { model, usage, explanation, grade: { label, score, passed: score >= scorer.passingScore } };
}
