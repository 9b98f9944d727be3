import type { Graph } from '@andon/workflow';
import { changeNumber, DrivenRun, hash, settingsWith, sha, STANDARD, standardWith } from '../test/driven-run';
import { attemptsOf, fold } from '.';

const edited = (id: string, changes: object) => standardWith({ [id]: changes });

describe('a run through the standard workflow', () => {
  it('prepares first, skips the UX review of a change outside the interface, and ends ready', () => {
    const driven = new DrivenRun();
    expect(driven.run.status).toBe('queued');
    driven.passTo();

    expect(driven.trail).toEqual([
      'prepare#1 passed',
      'triage#1 passed',
      'plan#1 passed',
      'code#1 passed',
      'verify#1 passed',
      'security#1 passed',
      'ux#1 skipped',
      'gate#1 passed',
      'deliver#1 passed',
    ]);
    expect(driven.run.steps.map((step) => step.service).join()).toBe(
      'verifier,triage,planner,coder,verifier,reviewer,reviewer,gate,delivery',
    );
    expect([driven.run.status, driven.run.reviewedCommit, attemptsOf(driven.run)]).toEqual(['ready', sha(4), 1]);
    expect(fold(driven.events)).toEqual(driven.run);
  });

  it.each([
    ['a stylesheet, by default', {}, 'web/.theme/site.css', 'ux'],
    ["the project's own interface paths", { ui: { paths: ['cli/**'] } }, 'cli/help.go', 'ux'],
    ['a template, by default', {}, 'views/cart.hbs', 'ux'],
    ['a component, by default', {}, 'app/cart.component.ts', 'ux'],
    ['an interface path that is written as a folder', { ui: { paths: ['./cli/'] } }, 'cli/help.go', 'ux'],
    ['a stylesheet outside those paths', { ui: { paths: ['cli/**'] } }, 'docs/site.css', 'gate'],
  ])('decides on the UX review for %s', (_, project, file, next) => {
    const driven = new DrivenRun(settingsWith({}, project)).passTo('code');
    driven.finish({ change: changeNumber(1, ['src/a.js', file]) });
    driven.passTo('security').finish();
    expect(driven.step?.node).toBe(next);
  });

  it.each([
    [true, 'ux'],
    [false, 'gate'],
    [undefined, 'ux'],
  ])('with userVisible %s in the plan, goes on to %s', (userVisible, next) => {
    const driven = new DrivenRun(settingsWith(), edited('ux', { when: 'user-visible' })).passTo('plan');
    driven.finish({ userVisible });
    driven.passTo('security').finish();
    expect(driven.step?.node).toBe(next);
  });

  it('never skips a review whose condition is unset', () => {
    expect(new DrivenRun(settingsWith(), edited('ux', { when: undefined })).passTo().trail).toContain('ux#1 passed');
  });

  it.each(['verify', 'security', 'gate'])(
    'returns to the writer when %s fails, and judges the new commit afresh',
    (node) => {
      const driven = new DrivenRun().passTo(node);
      driven.finish({ outcome: 'failed' });
      expect(driven.trail.at(-1)).toBe('code#2 open');

      const second = driven.step!.step;
      driven.passTo();
      expect([driven.run.status, driven.run.reviewedCommit, attemptsOf(driven.run)]).toEqual(['ready', sha(second), 2]);
      expect(driven.run.steps.slice(second).map((step) => step.node)).toEqual([
        'verify',
        'security',
        'ux',
        'gate',
        'deliver',
      ]);
    },
  );

  it('stops after the last retry, and an answer grants exactly one more attempt', () => {
    const driven = new DrivenRun();
    for (let attempt = 1; attempt <= 4; attempt++)
      driven.passTo('verify').finish({ outcome: 'failed', report: hash('f') });
    expect(driven.stop).toEqual(['needs_human', 'retries_exhausted', 'code']);
    expect(driven.run.stop?.reason.detail).toBe(hash('f'));

    driven.send({ type: 'answer', text: hash(1) });
    expect(driven.trail.at(-1)).toBe('code#5 open');
    driven.passTo('verify').finish({ outcome: 'failed' });
    expect(driven.stop).toEqual(['needs_human', 'retries_exhausted', 'code']);
  });

  it('plans again once when the writer needs files', () => {
    const driven = new DrivenRun().passTo('code');
    driven.finish({ outcome: 'needs_files' });
    expect(driven.trail.at(-1)).toBe('plan#2 open');
    driven.passTo('code').finish({ outcome: 'needs_files' });
    expect(driven.stop).toEqual(['needs_human', 'retries_exhausted', 'plan']);
  });

  it('counts retries at a node whose name every object inherits', () => {
    const graph: Graph = JSON.parse(JSON.stringify(STANDARD).replaceAll('"replan"', '"constructor"'));
    const driven = new DrivenRun(settingsWith(), graph).passTo('code');
    driven.finish({ outcome: 'needs_files' });
    expect(driven.trail.at(-1)).toBe('plan#2 open');
  });

  it('checks the step budget before a step is requested, and does not count a skipped one', () => {
    expect(new DrivenRun(settingsWith({ steps: 8 })).passTo().run.status).toBe('ready');

    const driven = new DrivenRun(settingsWith({ steps: 7 })).passTo();
    expect(driven.stop).toEqual(['needs_human', 'step_budget', 'deliver']);
    driven.send({ type: 'retry', settings: settingsWith({ steps: 8 }) });
    expect(driven.passTo().run.status).toBe('ready');
  });
});

describe('an edge that leads to a person', () => {
  it.each([
    ['gate', {}, 'needs_human', 'gate_escalated', 'gate', 'wants a person'],
    ['verify', { onFail: 'needs_human' }, 'failed', 'retries_exhausted', 'code', '"verify" sent the work back'],
    ['code', { onNeedsFiles: undefined }, 'needs_files', 'cannot_build', 'code', 'needs files'],
    ['plan', {}, 'needs_plan', 'cannot_plan', 'plan', 'the plan is wrong'],
    ['triage', { next: 'needs_human' }, 'passed', 'needs_information', 'triage', 'to a person after "triage"'],
  ] as const)('from %s %j on %s gives %s', (node, changes, outcome, code, resumeAt, cause) => {
    const driven = new DrivenRun(settingsWith(), edited(node, changes)).passTo(node);
    driven.finish({ outcome });
    expect(driven.stop).toEqual(['needs_human', code, resumeAt]);
    expect(driven.run.stop?.reason.message).toContain(cause);
  });

  it('resumes at the writer when a retry node leads nowhere else', () => {
    const driven = new DrivenRun(settingsWith(), edited('retry', { maxRetries: 0, next: 'needs_human' }));
    driven.passTo('verify').finish({ outcome: 'failed' });
    expect(driven.stop).toEqual(['needs_human', 'retries_exhausted', 'code']);
  });

  it('resumes at the step itself when nothing was written yet', () => {
    const driven = new DrivenRun().passTo('plan');
    driven.finish({ outcome: 'failed' });
    expect(driven.stop).toEqual(['needs_human', 'retries_exhausted', 'plan']);
  });
});

describe('a workflow that validation would refuse', () => {
  it('fails the run at an edge that leads to no node', () => {
    const { run } = new DrivenRun(settingsWith(), edited('plan', { next: 'nowhere' })).passTo();
    expect([run.status, run.failure]).toEqual(['failed', 'The workflow has no node "nowhere".']);
  });

  it.each(['ui-changed', 'user-visible'])('gets its %s review when there is nothing to decide that by', (when) => {
    const driven = new DrivenRun(settingsWith(), standardWith({ ux: { when } }, 'ux'));
    driven.finish();
    expect(driven.step?.node).toBe('ux');
  });

  it('skips a review that the plan rules out before anything is written', () => {
    const graph = standardWith({ plan: { next: 'ux' }, ux: { when: 'user-visible' } });
    const driven = new DrivenRun(settingsWith(), graph).passTo('plan');
    driven.finish({ userVisible: false });
    driven.finish({ commit: sha(1) });
    expect(driven.trail.slice(-2)).toEqual(['ux#1 skipped', 'gate#1 stopped']);
  });
});

describe('a run that reaches delivery without its evidence fails', () => {
  it.each([
    ['a change', 'plan', { next: 'deliver' }],
    ['verification', 'code', { next: 'security' }],
    ['the review "security"', 'verify', { onPass: 'ux' }],
    ["the gate's acceptance", 'ux', { next: 'deliver' }],
  ])('without %s', (missing, node, changes) => {
    const { run } = new DrivenRun(settingsWith(), edited(node, changes)).passTo();
    expect([run.status, run.failure]).toEqual(['failed', `The run reached delivery without ${missing}.`]);
  });

  it('without any of it', () => {
    const { run } = new DrivenRun(settingsWith(), edited('code', { next: 'deliver' })).passTo();
    expect(run.failure).toBe(
      `The run reached delivery without verification, the review "security", the review "ux", the gate's acceptance.`,
    );
  });

  it('when its verification was of no commit', () => {
    const graph = edited('verify', { onFail: 'security' });
    const driven = new DrivenRun(settingsWith(), graph).passTo('verify');
    driven.finish({ outcome: 'failed', commit: undefined });
    expect(driven.passTo().run.failure).toBe('The run reached delivery without verification.');
  });

  it.each([
    [[]],
    [undefined],
    [
      [
        { command: 'a', exitCode: 0, durationMs: 1 },
        { command: 'b', exitCode: 1, durationMs: 1 },
      ],
    ],
  ])('when verification passed with the checks %j', (checks) => {
    const driven = new DrivenRun().passTo('verify');
    driven.finish({ checks });
    expect(driven.passTo().run.failure).toBe('The run reached delivery without verification.');
  });

  it.each([
    ['verify', { onFail: 'security' }, 'verification'],
    ['security', { onChangesRequested: 'ux' }, 'the review "security"'],
    ['gate', { onFail: 'deliver' }, "the gate's acceptance"],
  ])('when a failure at %s is routed onward', (node, changes, missing) => {
    const driven = new DrivenRun(settingsWith(), edited(node, changes)).passTo(node);
    driven.finish({ outcome: 'failed' });
    expect(driven.passTo().run.failure).toBe(`The run reached delivery without ${missing}.`);
  });
});
