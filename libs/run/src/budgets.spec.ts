import { costing, DrivenRun, settingsWith, standardWith } from '../test/driven-run';

describe('a budget records what it examined', () => {
  it('for steps, of which an escalation is none', () => {
    const driven = new DrivenRun(settingsWith({ steps: 6 })).passTo('security').halt('agent_failed');
    driven.finish();
    driven.send({ type: 'retry', settings: driven.run.settings });
    expect(driven.dataOf('guard.refused')).toEqual([
      {
        guard: 'step_budget',
        examined: { steps: 6, limit: 6 },
        refusal: { code: 'step_budget', message: 'The run has taken 6 steps, and limits.steps allows 6.' },
      },
    ]);
  });

  it('for retries', () => {
    const driven = new DrivenRun(settingsWith(), standardWith({ retry: { maxRetries: 0 } })).passTo('verify');
    driven.finish({ outcome: 'failed' });
    const message = 'The work was sent back again, and the node "retry" has used its 0 retries.';
    expect(driven.dataOf('guard.refused')).toEqual([
      { guard: 'retry_budget', examined: { retries: 0, limit: 0 }, refusal: { code: 'retries_exhausted', message } },
    ]);
  });

  it("for money, and blames the run's limit when both are reached", () => {
    const driven = new DrivenRun().passTo('triage');
    driven.finish({ usage: costing(20e6) });
    driven.claim({ day: { spentMicroUsd: 200e6, reservedMicroUsd: 0 } });
    const message = 'The run has spent $20.00, and limits.runCostUsd is $20.';
    expect(driven.dataOf('guard.refused')).toEqual([
      {
        guard: 'cost_budget',
        step: 3,
        examined: { runLeftMicroUsd: 0, dayLeftMicroUsd: 0 },
        refusal: { code: 'cost_budget', message },
      },
    ]);
  });
});

it('resumes at the node, not at its preparation, when the step budget stops that', () => {
  const driven = new DrivenRun().passTo('plan').halt('agent_failed');
  driven.send({ type: 'retry', settings: settingsWith({ steps: 1 }, { verify: ['make'] }) });
  expect(driven.stop).toEqual(['needs_human', 'step_budget', 'plan']);
});
