import { DIAGNOSING, DrivenRun, hash, settingsWith, standardWith } from '../test/driven-run';
import { exemptionNotes, hiddenTextNotes } from '.';

const answer = (more = {}) => ({ type: 'answer', text: hash(1), ...more }) as const;
const retry = (settings = settingsWith()) => ({ type: 'retry', settings }) as const;
const NEW_COMMANDS = settingsWith({}, { verify: ['make check'] });

it.each([
  ['code', { type: 'answer', text: hash(5) }],
  ['verify', { type: 'retry', settings: settingsWith() }],
])('goes on at %s after a stop for a base that fails', (node, command) => {
  const driven = new DrivenRun().passTo('verify').halt('base_fails');
  driven.send(command);
  expect(driven.step?.node).toBe(node);
});

describe('a change to what the verify commands run', () => {
  const stopped = () => new DrivenRun().passTo('verify').halt('verify_changed', { subject: hash(7) });

  it('is verified again once a person allows it', () => {
    const driven = stopped();
    expect(driven.run.consents).toEqual([]);
    driven.send(answer({ allow: true }));
    expect([driven.step?.node, driven.run.consents]).toEqual(['verify', [hash(7)]]);
  });

  it('goes back to the writer after any other answer', () => {
    const driven = stopped();
    driven.send(answer());
    expect([driven.step?.node, driven.run.consents]).toEqual(['code', []]);
  });

  it('is all that a person can allow', () => {
    expect(
      new DrivenRun()
        .passTo('code')
        .halt('out_of_scope')
        .send(answer({ allow: true })),
    ).toEqual({
      code: 'wrong_state',
      message: '--allow serves only a verify_changed stop, and this one is out_of_scope.',
    });
  });
});

describe('a refusal that settings can lift', () => {
  it.each([
    ['protected_path', 'code', 'code'],
    ['protected_path', 'deliver', 'code'],
    ['diff_too_large', 'security', 'code'],
  ] as const)('%s at %s is retried there, or answered to %s', (code, node, writer) => {
    const [retried, answered] = [retry(), answer()].map((command) => {
      const driven = new DrivenRun().passTo(node).halt(code);
      driven.send(command);
      return driven.step?.node;
    });
    expect([retried, answered]).toEqual([node, writer]);
  });

  it('is answered to the planner when it was of a new plan', () => {
    const driven = new DrivenRun().passTo('code');
    driven.finish({ outcome: 'needs_files' });
    driven.halt('protected_path').send(answer());
    expect(driven.step?.node).toBe('plan');
  });
});

it('asks the same reviewer again when a person answers an unverified acceptance', () => {
  const driven = new DrivenRun().passTo('security').halt('acceptance_unverified');
  driven.send(answer());
  expect(driven.step.node).toBe('security');
});

it("takes the answer to the gate's question to the gate", () => {
  const driven = new DrivenRun().passTo('gate');
  driven.finish({ outcome: 'needs_human' });
  driven.send(answer());
  expect(driven.trail.at(-1)).toBe('gate#2 open');
});

describe('exemptions from protection', () => {
  const allowing = (...allowProtected: string[]) => ({ ...settingsWith(), allowProtected });

  it('are neither recorded nor noted when there are none', () => {
    const driven = new DrivenRun();
    expect([driven.dataOf('paths.exempted'), exemptionNotes(driven.run)]).toEqual([[], []]);
  });

  it('are recorded once each, at the start or at the retry that adds them', () => {
    const driven = new DrivenRun(allowing('a'));
    driven
      .passTo('code')
      .halt('protected_path')
      .send(retry(allowing('a', 'b')));
    expect(driven.dataOf('paths.exempted')).toEqual([{ globs: ['a'] }, { globs: ['b'] }]);
    expect(exemptionNotes(driven.run)).toEqual(['The operator allowed this run to change protected paths: a, b.']);
  });
});

describe('the removal of hidden text', () => {
  it.each([undefined, { comments: 0, characters: 0 }])('is not recorded when it is %j', (removed) => {
    const driven = new DrivenRun(undefined, undefined, removed);
    expect([driven.dataOf('text.cleaned'), hiddenTextNotes(driven.run)]).toEqual([[], []]);
  });

  it('is recorded for a ticket and for an answer', () => {
    const driven = new DrivenRun(undefined, undefined, { comments: 1, characters: 1 });
    driven
      .passTo('triage')
      .halt('premise_wrong')
      .send(answer({ removed: { comments: 0, characters: 3 } }));
    expect(driven.dataOf('text.cleaned')).toEqual([
      { of: 'ticket', comments: 1, characters: 1 },
      { of: 'answer', comments: 0, characters: 3 },
    ]);
    expect(driven.run.cleanings).toEqual(driven.dataOf('text.cleaned'));
    expect(hiddenTextNotes(driven.run)).toEqual([expect.stringMatching(/^Agents do not get the parts of the ticket /)]);
  });
});

function diagnosing(node: string, outcome: 'failed' | 'needs_human' = 'failed') {
  const driven = new DrivenRun(settingsWith(), DIAGNOSING).passTo(node);
  driven.finish({ outcome });
  return driven;
}

describe('a fault of the environment', () => {
  it('has the failed check run again, with no new attempt by the writer', () => {
    const driven = diagnosing('verify').halt('environment_fault');
    driven.send(retry());
    expect(driven.trail.slice(-3)).toEqual(['verify#1 failed', 'diagnose#1 stopped', 'verify#2 open']);
    expect(driven.passTo().run.status).toBe('ready');
  });

  it('is traced to the check across an outage and a new preparation', () => {
    const driven = diagnosing('verify').halt('agent_failed');
    driven.send(retry(NEW_COMMANDS));
    expect(driven.passTo('diagnose').halt('environment_fault').stop).toEqual([
      'needs_human',
      'environment_fault',
      'verify',
    ]);
  });

  it('does not have a judge asked again', () => {
    expect(diagnosing('gate').halt('environment_fault').run.stop?.resumeAt).toBe('diagnose');
  });

  it.each(['diagnose', 'plan'])('resumes at %s when only the preparation came before', (start) => {
    const driven = new DrivenRun(settingsWith(), { ...DIAGNOSING, start }).passTo(start);
    driven.halt('environment_fault').send(retry());
    expect(driven.step?.node).toBe(start);
  });

  it('does not have a check run again when it stopped another role', () => {
    const driven = new DrivenRun().passTo('verify');
    driven.finish({ outcome: 'failed' });
    expect(driven.halt('environment_fault').run.stop?.resumeAt).toBe('code');
  });
});

describe('a retry', () => {
  const afterPreparation = (driven: DrivenRun, settings = NEW_COMMANDS) => {
    driven.halt('cost_budget').send(retry(settings));
    expect(driven.step?.node).toBe('prepare');
    driven.finish();
    return driven.step?.node;
  };

  it.each([
    settingsWith({}, { setup: ['make'] }),
    settingsWith({}, { env: { A: '1' } }),
    settingsWith({}, { services: [{ start: 'db', ready: 'ping' }] }),
  ])('has the commit verified again under other settings for the checks (%#)', (settings) => {
    expect(afterPreparation(new DrivenRun().passTo('gate'), settings)).toBe('verify');
  });

  it('prepares nothing when the settings only come in another order', () => {
    const driven = new DrivenRun(settingsWith({}, { env: { A: '1', B: '2' } })).passTo('gate').halt('cost_budget');
    driven.send(retry(settingsWith({}, { env: { B: '2', A: '1' } })));
    expect(driven.step?.node).toBe('gate');
  });

  it('with new commands has a commit verified again that passed only at its second try', () => {
    const driven = diagnosing('verify').halt('environment_fault');
    driven.send(retry());
    expect(afterPreparation(driven.passTo('gate'))).toBe('verify');
  });

  it.each(['failed', 'needs_human'] as const)("with new commands does not undo the gate's %s", (outcome) => {
    expect(afterPreparation(diagnosing('gate', outcome))).toBe('diagnose');
  });

  it('with new commands has the commit verified again after an escalation', () => {
    const driven = new DrivenRun().passTo('security').halt('agent_failed');
    driven.finish({ outcome: 'needs_human' });
    driven.send(retry(NEW_COMMANDS));
    expect(driven.step).toMatchObject({ node: 'prepare', then: 'verify' });
  });

  it('with new commands has the commit verified again before the gate hears an answer', () => {
    const driven = new DrivenRun(settingsWith({ steps: 7 })).passTo('gate');
    driven.finish({ outcome: 'needs_human' });
    driven.send(answer());
    expect(driven.stop).toEqual(['needs_human', 'step_budget', 'gate']);
    driven.send(retry(NEW_COMMANDS));
    expect(driven.step).toMatchObject({ node: 'prepare', then: 'verify' });
  });

  it('with new commands does not undo a diagnosis that the plan is wrong', () => {
    const graph = standardWith({
      verify: { onPass: 'diagnose' },
      diagnose: { kind: 'agent', role: 'DIAGNOSE', next: 'security', onPlan: 'replan' },
    });
    const driven = new DrivenRun(settingsWith(), graph).passTo('diagnose');
    driven.finish({ outcome: 'needs_plan' });
    expect(afterPreparation(driven)).toBe('plan');
  });

  it('with new commands lets a writer that has begun go on', () => {
    const graph = standardWith({ verify: { onPass: 'docs' }, docs: { kind: 'agent', role: 'DOCS', next: 'gate' } });
    expect(afterPreparation(new DrivenRun(settingsWith(), graph).passTo('docs'))).toBe('docs');
  });

  it('with new commands goes on where it stopped when nothing was verified', () => {
    expect(afterPreparation(new DrivenRun().passTo('plan'))).toBe('plan');
  });
});

it('takes a retry for a question only once the commands have changed, and then prepares again', () => {
  const driven = new DrivenRun().passTo('triage');
  driven.finish({ outcome: 'stopped', reason: { code: 'needs_information', message: 'The base is red.' } });
  expect(driven.send({ type: 'retry', settings: settingsWith({ steps: 99 }) })).toMatchObject({ code: 'wrong_state' });

  driven.send({ type: 'retry', settings: settingsWith({}, { env: { PORT: '1' } }) });
  driven.finish();
  expect(driven.trail.slice(-2)).toEqual(['prepare#2 passed', 'triage#2 open']);
});
