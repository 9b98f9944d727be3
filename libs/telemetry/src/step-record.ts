import type { Run, Step, StepEnding } from '@andon/run';
import { stepCostUsd, stepSeconds, stepsEnded } from './metrics';
import { sink } from './spans';

/** A worker's metrics and span for one try at a step. They hold names and numbers, and nobody's text. */
export function recordStep(run: Run, step: Step, ending: StepEnding, startMs: number): { outcome: string } {
  const { service } = step;
  const [outcome, { usage, model }] =
    ending.kind === 'finished' ? [ending.result.outcome, ending.result] : [ending.cause, ending.trace];
  const [endMs, costUsd] = [Date.now(), (usage?.costMicroUsd ?? 0) / 1e6];
  stepsEnded.inc({ service, outcome });
  stepSeconds.observe({ service }, Math.max(0, endMs - startMs) / 1000);
  stepCostUsd.inc({ service }, costUsd);
  sink?.add({
    service,
    runId: run.id,
    name: step.node,
    startMs,
    endMs,
    failed: outcome === 'crashed' || outcome === 'stopped',
    attributes: {
      'andon.step': step.step,
      'andon.attempt': step.attempt,
      'andon.outcome': outcome,
      'andon.cost_usd': costUsd,
      'gen_ai.response.model': model,
      'gen_ai.usage.input_tokens': usage?.inputTokens,
      'gen_ai.usage.output_tokens': usage?.outputTokens,
    },
  });
  return { outcome };
}
