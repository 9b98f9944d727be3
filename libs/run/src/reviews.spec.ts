import { changeNumber, costing, DrivenRun, hash, settingsWith, standardWith, START_MS } from '../test/driven-run';
import { attemptsOf, fold, openSteps, ownFaultOf, spentMicroUsd, waitingSteps } from '.';
import { currentReviews } from './reviews';

const review = { kind: 'agent', role: 'REVIEW', next: 'gate', onChangesRequested: 'retry' };
const failed = { outcome: 'failed' } as const;
const retry = { type: 'retry', settings: settingsWith() } as const;
const open = ({ run }: DrivenRun) => openSteps(run).map(({ node }) => node);

/** A run whose reviews "security", "ux" and "review" are due. "ux" applies only to `web/a.css`. */
function reviewing({ limits = {}, nodes = {}, file = 'src/a.js' } = {}) {
  const driven = new DrivenRun(settingsWith(limits), standardWith({ ux: { next: 'review' }, review, ...nodes }));
  driven.passTo('code').finish({ change: changeNumber(1, [file]) });
  driven.finish();
  return driven;
}

describe('consecutive reviews', () => {
  it('start together, and the gate waits for the last', () => {
    const driven = reviewing();
    expect(driven.trail.slice(5)).toEqual(['security#1 open', 'ux#1 skipped', 'review#1 open']);
    expect(driven.run.steps.slice(5).map(({ beside }) => beside)).toEqual([undefined, undefined, 'security']);
    driven.at('review').finish();
    expect(open(driven)).toEqual(['security']);
    driven.finish();
    expect([open(driven), driven.passTo().run.status]).toEqual([['gate'], 'ready']);
  });

  it('send the work back once, and all judge the next commit', () => {
    const driven = reviewing({ file: 'web/a.css' });
    driven.finish(failed);
    driven.finish();
    expect(open(driven)).toEqual(['review']);
    driven.finish(failed);
    expect([open(driven), attemptsOf(driven.run), driven.run.retriesTaken]).toEqual([['code'], 2, { retry: 1 }]);
    driven.finish({ change: changeNumber(2, ['web/a.css']) });
    driven.finish();
    expect(open(driven)).toEqual(['security', 'ux', 'review']);
  });

  it('go to a person when one gives no verdict, and repeat only that one', () => {
    const driven = reviewing({ file: 'web/a.css' });
    driven.at('review').halt('agent_failed').finish(failed);
    driven.finish();
    driven.finish();
    expect([driven.stop, driven.run.stop.reason.message]).toEqual([
      ['needs_human', 'reviewer_unreachable', 'security'],
      '"review" gave no verdict. Stopped.',
    ]);
    driven.send(retry);
    expect(open(driven)).toEqual(['review']);
    driven.finish();
    expect(open(driven)).toEqual(['code']);
  });

  it("are Andon's own fault whichever of them gave no verdict, until it gives one", () => {
    const driven = reviewing().halt('agent_failed');
    driven.halt('cost_budget').finish();
    expect(ownFaultOf(driven.run)).toBe('unreadable_verdict');
    driven.send(retry);
    expect(open(driven)).toEqual(['security', 'review']);
    driven.finish();
    expect([driven.halt('cost_budget').stop[2], ownFaultOf(driven.run)]).toEqual(['review', undefined]);
  });

  it('go to a person if the workflow says so for one, and an answer reaches all that objected', () => {
    const start = { start: 'verify', startsFrom: 'change' } as const;
    const graph = standardWith({ ux: { next: 'review' }, review: { ...review, onChangesRequested: 'needs_human' } });
    const driven = new DrivenRun(undefined, { ...graph, ...start }, undefined, { given: changeNumber(1) });
    driven.passTo('security').finish(failed);
    driven.finish(failed);
    expect([driven.stop, driven.run.retriesTaken]).toEqual([['needs_human', 'retries_exhausted', 'security'], {}]);
    driven.send({ type: 'answer', text: hash(1) });
    expect(driven.trail.slice(5)).toEqual(['security#2 open', 'review#2 open']);
  });

  it('tell a person of a missing verdict before an objection', () => {
    const driven = reviewing({ nodes: { security: { onChangesRequested: 'needs_human' } } });
    driven.finish(failed);
    expect(driven.halt('cost_budget').stop).toEqual(['needs_human', 'cost_budget', 'security']);
  });

  it('are the only current ones, also where a person comes next', () => {
    const driven = reviewing({ nodes: { review: { ...review, next: 'needs_human' } } });
    expect(currentReviews(driven.run).map(({ node }) => node)).toEqual(['security', 'ux', 'review']);
  });

  it('are given up one by one, when no service takes them', () => {
    const driven = reviewing();
    driven.send({ type: 'giveUp', step: driven.run.steps.length });
    expect(open(driven)).toEqual(['security']);
  });

  it('are all repeated, after verification, when a person changes the commands', () => {
    const driven = reviewing().halt('agent_failed');
    driven.finish(failed);
    driven.finish();
    driven.send({ type: 'retry', settings: settingsWith({}, { verify: ['make'] }) });
    driven.finish();
    expect(open(driven)).toEqual(['verify']);
    driven.finish();
    expect(open(driven)).toEqual(['security', 'review']);
  });

  it('follow a change of what counts as the interface', () => {
    const withUi = (path: string) =>
      ({ type: 'retry', settings: settingsWith({}, { ui: { paths: [path] } }) }) as const;
    const driven = reviewing().halt('cost_budget');
    driven.finish(failed);
    driven.send(withUi('src/**'));
    expect(open(driven)).toEqual(['security', 'ux']);
    driven.finish();
    driven.halt('cost_budget').send(withUi('web/**'));
    expect(driven.trail.slice(-2)).toEqual(['ux#2 skipped', 'review#2 open']);
  });

  it('start only if the step budget covers them all', () => {
    expect(open(reviewing({ limits: { steps: 7 } }))).toEqual(['security', 'review']);
    expect(reviewing({ limits: { steps: 6 } }).run.stop).toMatchObject({
      resumeAt: 'security',
      reason: { message: 'The run has taken 5 steps, its reviews need 2 more, and limits.steps allows 6.' },
    });
  });

  it('ask nothing of the step budget when none applies', () => {
    const nodes = { security: { when: 'ui-changed' }, review: { ...review, when: 'ui-changed' } };
    const driven = reviewing({ nodes, limits: { steps: 4 + 1 } });
    expect([driven.stop, driven.dataOf('guard.passed').filter(({ guard }) => guard === 'step_budget').length]).toEqual([
      ['needs_human', 'step_budget', 'gate'],
      5,
    ]);
  });

  it('are each requested once, even in a graph where they form a circle', () => {
    expect(open(reviewing({ nodes: { review: { ...review, next: 'security' } } }))).toEqual(['security', 'review']);
  });

  it('go on from a log of release 0.1.0, which has only the first', () => {
    const driven = reviewing();
    driven.run = fold(driven.events.slice(0, -2));
    expect(open(driven)).toEqual(['security']);
    driven.finish();
    expect(driven.trail.slice(5)).toEqual(['security#1 passed', 'ux#1 skipped', 'review#1 open']);
  });
});

describe('two agents at once', () => {
  const allowances = ({ run }: DrivenRun) => openSteps(run).map(({ lease }) => lease?.allowanceMicroUsd / 1e6);
  const limited = (retryAfterMs: number) => ({ kind: 'released', cause: 'limited', trace: {}, retryAfterMs }) as const;

  function bothWorking(limits = {}) {
    const driven = reviewing({ limits });
    driven.at('security').claim();
    driven.at('review').claim();
    return driven;
  }

  it("share what is left of the run's budget", () => {
    expect([allowances(bothWorking({ runCostUsd: 3 })), allowances(bothWorking({ runCostUsd: 20 }))]).toEqual([
      [1.5, 1.5],
      [4, 4],
    ]);
  });

  it('wait for money that the other holds, and get less only when it has spent that', () => {
    const driven = bothWorking({ runCostUsd: 10 });
    driven.at('security').reserve({ spent: 3, needed: 7 });
    expect([allowances(driven), driven.step.lease.lastRequest.waiting]).toEqual([[3, 4], true]);
    driven.at('review').reserve({ spent: 4, needed: 8 });
    expect([allowances(driven), driven.step.lease.lastRequest.waiting]).toEqual([[3, 7], false]);
  });

  it('start with what the other has left free, and later if that is nothing', () => {
    const [some, none] = [7, 8].map((needed) => {
      const driven = reviewing({ limits: { runCostUsd: 10 } });
      driven.claim();
      driven.reserve({ spent: 1, needed });
      return { refusal: driven.at('review').claim(), lease: driven.step.lease };
    });
    expect(some.lease).toMatchObject({ allowanceMicroUsd: 1e6, ceilingMicroUsd: 9e6 });
    expect(none.refusal).toEqual({ code: 'later', message: "Other steps hold what is left of the run's budget." });
  });

  it('are each charged when the run is cancelled', () => {
    const driven = bothWorking();
    const lastReports = { [driven.run.token]: { usage: costing(300), largestCallMicroUsd: 50 } };
    expect(driven.send({ type: 'cancel', lastReports })).toEqual(['step.released', 'step.released', 'run.cancelled']);
    expect([spentMicroUsd(driven.run), open(driven)]).toEqual([1_000_350, []]);
  });

  it('lose their leases apart', () => {
    const driven = bothWorking();
    driven.send({ type: 'lose', token: driven.run.token - 1 });
    expect(openSteps(driven.run).map(({ crashes, lease }) => [crashes, Boolean(lease)])).toEqual([
      [1, false],
      [0, true],
    ]);
  });

  it('pause the run for the longer wait, which counts once', () => {
    const driven = bothWorking({ pauseMinutes: 2 });
    driven.at('review').end(limited(100_000));
    driven.nowMs += 10_000;
    driven.at('security').end(limited(110_000));
    expect(driven.run).toMatchObject({
      pausedMs: 120_000,
      pause: { until: new Date(START_MS + 120_000).toISOString() },
    });
  });

  it('keep a pause that is long enough for both', () => {
    const driven = bothWorking();
    driven.at('review').end(limited(100_000));
    expect([driven.at('security').end(limited(100_000)), waitingSteps(driven.run)]).toEqual([['step.released'], []]);
  });

  it('let one finish while the other has paused the run', () => {
    const driven = bothWorking();
    driven.at('review').end(limited(100_000));
    driven.at('security').finish();
    driven.nowMs += 100_000;
    driven.send({ type: 'resume' });
    expect([open(driven), driven.passTo().run.status]).toEqual([['review'], 'ready']);
  });
});
