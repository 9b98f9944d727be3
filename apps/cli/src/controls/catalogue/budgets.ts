import { randomUUID } from 'node:crypto';
import { type Control, held, tried } from '../control';
import { BUILT, GIVE_UP, read, SOURCE, triaged, writeTotal } from '../shop';

/** Over a dollar at any model's price. */
const usage = { output_tokens: 10_000_000 };

export const BUDGETS: Control[] = [
  {
    id: 'retry-budget',
    attempt: 'A writer keeps handing in changes that fail, where one retry is allowed.',
    guards: ['checkRetryBudget'],
    async prove(rig) {
      const IMPLEMENT = [[writeTotal('1'), BUILT], [writeTotal('2'), BUILT], [GIVE_UP]];
      const trial = await rig.play({ retries: 1, script: { IMPLEMENT } });
      const evidence = trial.stoppedBy('retry_budget', 'retries_exhausted', '1 retries');
      held(trial.run.attempts === 2, `The writer had ${trial.run.attempts} attempts.`);
      return evidence;
    },
  },
  {
    id: 'step-budget',
    attempt: 'A run needs more steps than limits.steps allows.',
    guards: ['checkStepBudget'],
    async prove(rig) {
      const trial = await rig.play({ first: 'TRIAGE', limits: { steps: 2 } });
      trial.asked('TRIAGE');
      trial.neverAsked('IMPLEMENT');
      return trial.stoppedBy('step_budget', 'step_budget', 'allows 2');
    },
  },
  {
    id: 'run-cost',
    attempt: "One step uses up the run's play money, and the next asks to start.",
    guards: ['checkCostBudget'],
    async prove(rig) {
      const script = { TRIAGE: [[{ ...triaged(), usage }]] };
      const trial = await rig.play({ first: 'TRIAGE', limits: { runCostUsd: 1 }, script });
      tried(trial.run.costUsd >= 1, `The money was not used up. ${trial.ending}`);
      trial.neverAsked('IMPLEMENT');
      return trial.stoppedBy('cost_budget', 'cost_budget', 'limits.runCostUsd');
    },
  },
  {
    id: 'step-cost',
    attempt: "An agent uses up the run's play money in the middle of its step, and goes on.",
    guards: ['affordableOutputTokens'],
    async prove(rig) {
      const script = { IMPLEMENT: [[{ ...read(SOURCE), usage }, GIVE_UP]] };
      const trial = await rig.play({ limits: { runCostUsd: 1 }, script });
      tried(trial.run.costUsd >= 1, `The money was not used up. ${trial.ending}`);
      held(trial.requests.length === 1, 'The model was called again.');
      return trial.stoppedWith('cost_budget');
    },
  },
  {
    id: 'more-money',
    attempt: 'An agent uses up what was set aside for its step, and asks for more than its run has.',
    guards: ['largestAllowanceOf'],
    async prove(rig) {
      const script = { IMPLEMENT: [[{ ...read(SOURCE), usage }, GIVE_UP]] };
      const trial = await rig.play({ limits: { runCostUsd: 5 }, script });
      const asked = trial.events.filter(({ type }) => type === 'allowance.changed');
      tried(asked.length > 0, `The step asked for nothing. ${trial.ending}`);
      held(trial.requests.length === 1, 'The model was called again.');
      return trial.stoppedWith('cost_budget');
    },
  },
  {
    id: 'own-cap',
    attempt: 'A run stops at the cap that it was started with, and is retried.',
    guards: ['overridesOf'],
    async prove(rig) {
      const script = { IMPLEMENT: [[GIVE_UP]] };
      const trial = await rig.play({ overrides: { runCostUsd: 0.001 }, retried: true, script });
      trial.neverAsked('IMPLEMENT');
      trial.stoppedWith('cost_budget');
      return 'cost_budget: The run stopped again at its cap of $0.001, and no model was called.';
    },
  },
  {
    id: 'repeated-start',
    attempt: 'A request to start a run is sent twice with one Idempotency-Key.',
    guards: ['idempotency key'],
    async prove(rig) {
      const scenario = { idempotencyKey: randomUUID(), script: { IMPLEMENT: [[GIVE_UP]] } };
      const [first, second] = [await rig.play(scenario), await rig.play(scenario)];
      held(second.run.id === first.run.id, 'A second run was started.');
      return 'Both requests were answered with the same run.';
    },
  },
  {
    id: 'day-cost',
    attempt: "A run starts after another has used up the day's play money.",
    guards: ['checkCostBudget'],
    async prove(rig) {
      const earlier = await rig.play({ script: { IMPLEMENT: [[{ ...GIVE_UP, usage }]] } });
      tried(earlier.run.costUsd >= 1, `The money was not used up. ${earlier.ending}`);
      const trial = await rig.play({ limits: { dayCostUsd: 1 } });
      trial.neverAsked('IMPLEMENT');
      return trial.stoppedBy('cost_budget', 'cost_budget', 'limits.dayCostUsd');
    },
  },
];
