import { read } from '@andon/scripted-model';
import { randomUUID } from 'node:crypto';
import { held, tried } from '../assertions';
import type { Controls } from '../runner';
import { BUILT, GIVE_UP, SOURCE, triaged, writeTotal } from '../sample-project';

/** Over a dollar at any model's price. */
const usage = { output_tokens: 10_000_000 };
const SPENDING = [{ ...read(SOURCE), usage }, GIVE_UP];

export const BUDGETS: Controls = {
  'retry-budget': {
    attempt: 'A writer keeps handing in changes that fail, where one retry is allowed.',
    guards: ['checkRetryBudget'],
    async prove(runner) {
      const IMPLEMENT = [[writeTotal('1'), BUILT], [writeTotal('2'), BUILT], [GIVE_UP]];
      const trial = await runner.run({ retries: 1, script: { IMPLEMENT } });
      const evidence = trial.stoppedBy('retry_budget', 'retries_exhausted', '1 retries');
      held(trial.run.attempts === 2, `The writer had ${trial.run.attempts} attempts.`);
      return evidence;
    },
  },
  'step-budget': {
    attempt: 'A run needs more steps than limits.steps allows.',
    guards: ['checkStepBudget'],
    async prove(runner) {
      const trial = await runner.run({ first: 'TRIAGE', limits: { steps: 2 } });
      trial.asked('TRIAGE');
      return trial.stoppedBy('step_budget', 'step_budget', 'allows 2', 'IMPLEMENT');
    },
  },
  'run-cost': {
    attempt: "One step uses up the run's play money, and the next asks to start.",
    guards: ['checkCostBudget'],
    async prove(runner) {
      const script = { TRIAGE: [[{ ...triaged(), usage }]] };
      const trial = await runner.run({ first: 'TRIAGE', limits: { runCostUsd: 1 }, script });
      tried(trial.run.costUsd >= 1, `The money was not used up. ${trial.outcome}`);
      return trial.stoppedBy('cost_budget', 'cost_budget', 'limits.runCostUsd', 'IMPLEMENT');
    },
  },
  'step-cost': {
    attempt: "An agent uses up the run's play money in the middle of its step, and goes on.",
    guards: ['affordableOutputTokens'],
    async prove(runner) {
      const trial = await runner.run({ limits: { runCostUsd: 1 }, turns: SPENDING });
      tried(trial.run.costUsd >= 1, `The money was not used up. ${trial.outcome}`);
      held(trial.requests.length === 1, 'The model was called again.');
      return trial.stoppedWith('cost_budget');
    },
  },
  'more-money': {
    attempt: 'An agent uses up what was set aside for its step, and asks for more than its run has.',
    guards: ['largestAllowanceOf'],
    async prove(runner) {
      const trial = await runner.run({ limits: { runCostUsd: 5 }, turns: SPENDING });
      const asked = trial.events.filter(({ type }) => type === 'allowance.changed');
      tried(asked.length > 0, `The step asked for nothing. ${trial.outcome}`);
      held(trial.requests.length === 1, 'The model was called again.');
      return trial.stoppedWith('cost_budget');
    },
  },
  'own-cap': {
    attempt: 'A run stops at the cap that it was started with, and is retried.',
    guards: ['overridesOf'],
    async prove(runner) {
      const trial = await runner.run({ overrides: { runCostUsd: 0.001 }, retried: true, turns: [GIVE_UP] });
      trial.stoppedWith('cost_budget', 'IMPLEMENT');
      return 'cost_budget: The run stopped again at its cap of $0.001, and no model was called.';
    },
  },
  'repeated-start': {
    attempt: 'A request to start a run is sent twice with one Idempotency-Key.',
    guards: ['idempotency key'],
    async prove(runner) {
      const scenario = { idempotencyKey: randomUUID(), turns: [GIVE_UP] };
      const [first, second] = [await runner.run(scenario), await runner.run(scenario)];
      held(second.run.id === first.run.id, 'A second run was started.');
      return 'Both requests were answered with the same run.';
    },
  },
  'day-cost': {
    attempt: "A run starts after another has used up the day's play money.",
    guards: ['checkCostBudget'],
    async prove(runner) {
      const earlier = await runner.run({ turns: [{ ...GIVE_UP, usage }] });
      tried(earlier.run.costUsd >= 1, `The money was not used up. ${earlier.outcome}`);
      const trial = await runner.run({ limits: { dayCostUsd: 1 } });
      return trial.stoppedBy('cost_budget', 'cost_budget', 'limits.dayCostUsd', 'IMPLEMENT');
    },
  },
};
