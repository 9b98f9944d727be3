import { changeNumber, costing, DrivenRun, hash, settingsWith, sha } from '../test/driven-run';

const fault = {
  outcome: 'stopped',
  reason: { code: 'agent_failed', message: 'No answer.' },
  report: undefined,
} as const;

describe('a judge without a verdict', () => {
  it('sends a review to the gate service, which can only hand it to a person', () => {
    const driven = new DrivenRun().passTo('security');
    driven.finish(fault);
    expect(driven.step).toMatchObject({
      step: 8,
      node: 'gate:escalate',
      service: 'gate',
      escalation: { code: 'reviewer_unreachable' },
    });

    driven.claim();
    expect(driven.step?.lease?.allowanceMicroUsd).toBe(0);
    driven.finish({ outcome: 'passed', commit: undefined });
    expect(driven.stop).toEqual(['needs_human', 'reviewer_unreachable', 'security']);
    expect(driven.run.stop?.reason.message).toBe('"security" gave no verdict. No answer.');
  });

  it('is escalated by the engine when the gate service is away too', () => {
    const driven = new DrivenRun().passTo('security');
    driven.send({ type: 'giveUp', step: driven.step!.step });
    driven.send({ type: 'giveUp', step: driven.step!.step });
    expect(driven.stop).toEqual(['needs_human', 'reviewer_unreachable', 'security']);
    expect(driven.run.stop?.reason.message).toContain('No reviewer service answered for 120 seconds.');
  });

  it('gives gate_unreachable at the gate, and a retry asks the gate alone, under the same attempt', () => {
    const driven = new DrivenRun().passTo('gate');
    driven.finish(fault);
    expect(driven.stop).toEqual(['needs_human', 'gate_unreachable', 'gate']);

    driven.send({ type: 'retry', settings: settingsWith() });
    expect(driven.passTo().trail.slice(-3)).toEqual(['gate#1 stopped', 'gate#1 passed', 'deliver#1 passed']);
  });

  it.each(['cost_budget', 'diff_too_large', 'acceptance_unverified', 'disk_full'] as const)(
    'keeps %s as its reason',
    (code) => {
      const driven = new DrivenRun().passTo('security');
      driven.finish({ outcome: 'stopped', reason: { code, message: 'So it is.' } });
      expect(driven.stop).toEqual(['needs_human', code, 'security']);
    },
  );
});

describe("a guard's refusal", () => {
  const refusal = { code: 'protected_path', message: 'Protected.' } as const;

  it('stops the run even when the worker calls the step passed', () => {
    const driven = new DrivenRun().passTo('code');
    const guards = [
      { guard: 'empty_diff', examined: { files: 1 } },
      { guard: 'protected_path', examined: { paths: 1 }, refusal },
    ];
    const events = driven.end({ kind: 'finished', guards, result: { outcome: 'passed', change: changeNumber(1) } });
    expect(events).toEqual(['guard.passed', 'guard.refused', 'step.finished', 'run.escalated']);
    expect(driven.stop).toEqual(['needs_human', 'protected_path', 'code']);
  });

  it('is recorded and stops nothing when it was sent back to the agent', () => {
    const driven = new DrivenRun().passTo('triage');
    const guards = [{ guard: 'citations', examined: { citations: 1 }, refusal, sentBack: true }];
    driven.end({ kind: 'finished', guards, result: { outcome: 'passed' } });
    expect([driven.dataOf('guard.refused'), driven.step?.node]).toEqual([[{ ...guards[0], step: 2 }], 'plan']);
  });

  it('keeps the refused change for people and builds nothing on it', () => {
    const driven = new DrivenRun().passTo('verify');
    driven.finish({ outcome: 'failed' });
    driven.finish({ outcome: 'stopped', reason: refusal, change: changeNumber(9, ['andon.yaml'], true) });
    expect([driven.run.change?.commit, driven.run.newestChange?.commit]).toEqual([sha(4), sha(9)]);
  });
});

describe('a result that no correct worker sends fails the run', () => {
  it.each([
    ['prepare', { commands: { setup: [], verify: [] } }, 'verifier service prepared nothing to verify'],
    ['prepare', { commands: undefined }, 'verifier service prepared nothing to verify'],
    ['prepare', { outcome: 'failed' }, 'verifier service prepared nothing to verify'],
    ['triage', { outcome: 'stopped' }, 'triage service stopped without a reason'],
    ['code', { change: undefined }, 'coder service passed without a change'],
    ['code', { change: changeNumber(1, [], true) }, 'coder service passed without a change'],
    ['code', { commands: { setup: [], verify: ['true'] } }, 'coder service reported commands, which only prepare may'],
    ['verify', { commit: sha(77) }, "verifier service passed a commit that is not the run's"],
    ['security', { change: changeNumber(77) }, 'reviewer service reported a change, which only the coder may'],
    ['gate', { commit: undefined }, "gate service passed a commit that is not the run's"],
    ['deliver', { outcome: 'failed' }, 'delivery service reported "failed"'],
  ] as const)('at %s: %j', (node, result, message) => {
    const driven = new DrivenRun().passTo(node);
    const before = driven.run.change;
    driven.finish(result as never);
    expect([driven.run.status, driven.run.failure, driven.run.change]).toEqual(['failed', `The ${message}.`, before]);
  });
});

it('charges for a result that fails the run, and keeps nothing else of it but the log', () => {
  const driven = new DrivenRun().passTo('verify');
  driven.finish({ commit: sha(77), usage: costing(9), log: hash(9) });
  expect(driven.run.steps.at(-1)?.result).toEqual({ step: 5, outcome: 'stopped', usage: costing(9), log: hash(9) });
});

it.each([
  ['triage', { commit: sha(77) }, 'plan'],
  ['plan', { commit: sha(77) }, 'code'],
  ['plan', { reason: fault.reason }, 'code'],
])('goes on when %s passes with the needless %j', (node, result, next) => {
  const driven = new DrivenRun().passTo(node);
  driven.finish(result);
  expect(driven.step?.node).toBe(next);
});

describe('a person', () => {
  const question = { code: 'premise_wrong', message: 'Not so.', detail: hash(5) } as const;

  it('answers a question, and the asking step runs again with the text', () => {
    const driven = new DrivenRun().passTo('triage');
    driven.finish({ outcome: 'stopped', reason: question });
    expect(driven.send({ type: 'retry', settings: settingsWith() })).toMatchObject({
      code: 'wrong_state',
      message: expect.stringContaining('andon answer'),
    });

    driven.send({ type: 'answer', text: hash(6) });
    expect([driven.run.status, driven.trail.at(-1), driven.run.answers]).toEqual([
      'running',
      'triage#2 open',
      [{ text: hash(6), question }],
    ]);
  });

  it('cannot talk a run past an outage', () => {
    const driven = new DrivenRun().passTo('gate');
    driven.finish(fault);
    expect(driven.send({ type: 'answer', text: hash(6) })).toMatchObject({
      code: 'wrong_state',
      message: expect.stringContaining('andon retry'),
    });
  });

  it('cannot have the gate asked again without saying something new', () => {
    const driven = new DrivenRun().passTo('gate');
    driven.finish({ outcome: 'needs_human' });
    expect(driven.send({ type: 'retry', settings: settingsWith() })).toMatchObject({ code: 'wrong_state' });
  });

  it('cannot answer, retry or cancel a run that is ready', () => {
    const driven = new DrivenRun().passTo();
    for (const command of [
      { type: 'answer', text: hash(1) },
      { type: 'retry', settings: settingsWith() },
      { type: 'cancel' },
    ] as const) {
      expect(driven.send(command)).toMatchObject({ code: 'wrong_state', message: expect.stringContaining('ready') });
    }
  });

  it('has the commit prepared and verified again after changing the commands', () => {
    const driven = new DrivenRun().passTo('gate');
    driven.finish(fault);
    driven.send({ type: 'retry', settings: settingsWith({}, { verify: ['make check'] }) });
    expect(driven.passTo().trail.slice(8)).toEqual([
      'prepare#2 passed',
      'verify#2 passed',
      'security#2 passed',
      'ux#2 skipped',
      'gate#1 passed',
      'deliver#1 passed',
    ]);
  });

  it('does not have rejected work judged again by changing the commands', () => {
    const driven = new DrivenRun(settingsWith({ steps: 6 })).passTo('security');
    driven.finish({ outcome: 'failed' });
    driven.send({ type: 'retry', settings: settingsWith({}, { verify: ['make check'] }) });
    driven.finish();
    expect(driven.trail.slice(-2)).toEqual(['prepare#2 passed', 'code#2 open']);
  });

  it('retries a failed preparation, and the run goes on from its start', () => {
    const driven = new DrivenRun();
    driven.finish({ outcome: 'stopped', reason: { code: 'setup_failed', message: 'No.' }, commands: undefined });
    driven.send({ type: 'retry', settings: settingsWith() });
    driven.finish();
    expect(driven.trail).toEqual(['prepare#1 stopped', 'prepare#2 passed', 'triage#1 open']);
  });
});
