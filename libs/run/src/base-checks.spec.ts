import { BASE_CHECKS } from '@andon/workflow';
import { DIAGNOSING, DrivenRun, hash, PASSING_CHECK, settingsWith, STANDARD, standardWith } from '../test/driven-run';
import { baseChecksOf, fold, isCausedBySender, openSteps, ownFaultOf, waitingSteps } from '.';

const crashed = { kind: 'released', cause: 'crashed', trace: {} } as const;
const retry = { type: 'retry', settings: settingsWith() } as const;
const waiting = ({ run }: DrivenRun) => waitingSteps(run).map(({ node }) => node);

/** A run whose base's checks have a worker. */
function checking(settings = settingsWith(), graph = STANDARD) {
  const driven = new DrivenRun(settings, graph);
  driven.finish({ checks: undefined });
  driven.at(BASE_CHECKS).claim();
  return driven.at();
}

it('run beside every step but delivery, which waits for them', () => {
  const driven = checking();
  expect([driven.trail, waiting(driven)]).toEqual([
    ['prepare#1 passed', 'prepare:checks#1 open', 'triage#1 open'],
    ['triage'],
  ]);
  driven.passTo(BASE_CHECKS);
  expect([driven.trail.at(-1), waiting(driven)]).toEqual(['deliver#1 open', []]);
  expect(driven.send({ type: 'giveUp', step: driven.run.steps.length })).toMatchObject({ code: 'stale' });
  expect(driven.finish()).toEqual(['step.finished']);
  expect([baseChecksOf(driven.run), driven.passTo().run.status]).toEqual([[PASSING_CHECK], 'ready']);
});

it("have no result while they run, and take no share of the agents' money", () => {
  const driven = checking(settingsWith({ runCostUsd: 3 }));
  driven.claim();
  expect([baseChecksOf(driven.run), driven.step.lease.allowanceMicroUsd]).toEqual([[], 3e6]);
});

it('are not blamed for a stop before they began', () => {
  expect(ownFaultOf(new DrivenRun().halt('environment_fault').run)).toBeUndefined();
});

it('count as part of `prepare` in the step budget', () => {
  expect(checking(settingsWith({ steps: 8 })).passTo().run.status).toBe('ready');
});

it('end when the run stops, and begin again when it goes on', () => {
  const driven = checking().halt('needs_information');
  expect([driven.trail[1], openSteps(driven.run)]).toEqual(['prepare:checks#1 cancelled', []]);
  const released = driven.events.find(({ type }) => type === 'step.released');
  expect([released.data, isCausedBySender(released)]).toMatchObject([{ step: 2, cause: 'unneeded' }, false]);
  driven.send({ type: 'answer', text: hash(1) });
  expect(driven.trail.slice(3)).toEqual(['prepare:checks#1 open', 'triage#1 open']);
});

it('end when the run fails', () => {
  const driven = checking().passTo('code');
  driven.finish({ change: undefined });
  expect([driven.run.status, driven.dataOf('step.released')]).toMatchObject(['failed', [{ cause: 'unneeded' }]]);
});

it('are not repeated once they have passed', () => {
  const driven = checking();
  driven.at(BASE_CHECKS).finish();
  driven.halt('needs_information').send({ type: 'answer', text: hash(1) });
  expect(waiting(driven)).toEqual(['triage']);
});

it('void no review by beginning again', () => {
  const review = { kind: 'agent', role: 'REVIEW', next: 'gate', onChangesRequested: 'retry' };
  const driven = checking(settingsWith(), standardWith({ ux: { next: 'review' }, review })).passTo('security');
  driven.halt('cost_budget').finish();
  driven.send(retry);
  expect(waiting(driven)).toEqual([BASE_CHECKS, 'security']);
});

it('are repeated under new commands', () => {
  const driven = checking();
  driven.at(BASE_CHECKS).finish();
  driven.halt('agent_failed').send({ type: 'retry', settings: settingsWith({}, { verify: ['make'] }) });
  driven.finish({ checks: undefined });
  expect(waiting(driven)).toEqual([BASE_CHECKS, 'triage']);
});

it('that stop let the step beside them finish, and stop the run before the next', () => {
  const driven = checking();
  for (let tries = 0; tries < 3; tries++) driven.at(BASE_CHECKS).end(crashed);
  expect([driven.run.status, ownFaultOf(driven.run)]).toEqual(['running', undefined]);
  driven.finish();
  expect([driven.stop, ownFaultOf(driven.run)]).toEqual([
    ['needs_human', 'worker_unreachable', 'plan'],
    'verifier_crashed',
  ]);
  driven.send(retry);
  expect(waiting(driven)).toEqual([BASE_CHECKS, 'plan']);
});

it('that stop while delivery waits stop the run at once', () => {
  const driven = checking().passTo(BASE_CHECKS).halt('sandbox_unavailable');
  expect(driven.stop).toEqual(['needs_human', 'sandbox_unavailable', 'deliver']);
  driven.send(retry);
  expect(driven.passTo().run.status).toBe('ready');
});

it.each([[{ checks: [] }], [{ checks: undefined }], [{ outcome: 'failed' as const }]])(
  'fail the run with %j',
  (lie) => {
    const driven = checking();
    driven.at(BASE_CHECKS).finish(lie);
    expect(driven.run.failure).toBe('The verifier service ran no check on the base.');
  },
);

it('are not taken for the check that a diagnosis blames on the machine', () => {
  const driven = checking(settingsWith(), DIAGNOSING).passTo('verify');
  driven.finish({ outcome: 'failed' });
  driven.halt('agent_failed').send(retry);
  expect(driven.halt('environment_fault').stop).toEqual(['needs_human', 'environment_fault', 'verify']);
});

it('need no step in a log whose `prepare` ran them, as in release 0.1.0', () => {
  const driven = new DrivenRun().passTo('code').halt('cannot_build');
  driven.run = fold(driven.events);
  driven.send({ type: 'answer', text: hash(1) });
  expect([driven.passTo().run.status, driven.trail.join()]).toEqual(['ready', expect.not.stringContaining('checks')]);
});
