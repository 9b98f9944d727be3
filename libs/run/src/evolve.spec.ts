import { DrivenRun, hash, PASSING_CHECK, settingsWith, START_MS } from '../test/driven-run';
import { addUsage, attemptsOf, baseChecksOf, currentPlan, evolve, fold, isActive, NO_USAGE, roleOf } from '.';

const at = (ms: number) => new Date(START_MS + ms).toISOString();

describe('a log', () => {
  it('gives no run when it is empty, and cannot start with anything but the request', () => {
    expect(fold([])).toBeUndefined();
    expect(() => fold([{ type: 'run.retried', at: at(0), data: {} }])).toThrow('starts with run.retried');
  });

  it('gives a run that knows its length and its times', () => {
    const driven = new DrivenRun();
    driven.nowMs += 5;
    driven.claim();
    expect(driven.run).toMatchObject({ status: 'running', seq: 4, token: 1, createdAt: at(0), updatedAt: at(5) });
  });

  it("keeps a step's first start, its last log and its wait across tries", () => {
    const driven = new DrivenRun();
    driven.claim();
    driven.nowMs += 5;
    driven.end({ kind: 'released', cause: 'limited', trace: { log: hash(1) }, retryAfterMs: 0 });
    expect(driven.step?.waitingSince).toBe(at(5));
    driven.nowMs += 1000;
    driven.send({ type: 'resume' });
    expect([driven.run.status, driven.step?.waitingSince]).toEqual(['running', at(1005)]);
    driven.finish();
    expect(driven.run.steps[0]).toMatchObject({ startedAt: at(0), endedAt: at(1005), log: hash(1), crashes: 0 });
  });

  it('closes the open step when the run fails', () => {
    const run = evolve(new DrivenRun().run, { type: 'run.failed', at: at(1), data: { message: 'Broken.' } });
    expect(run.steps).toMatchObject([{ outcome: 'stopped', endedAt: at(1) }]);
  });

  it('takes no commands from a preparation that stopped', () => {
    const driven = new DrivenRun();
    driven.finish({ outcome: 'stopped', reason: { code: 'setup_failed', message: 'No.' } });
    expect(driven.run.commands).toBeUndefined();
  });
});

it('adds up usage, which is an estimate if any part is', () => {
  const usage = { inputTokens: 1, outputTokens: 2, cacheReadTokens: 3, cacheWriteTokens: 4, costMicroUsd: 5 };
  expect(addUsage({ ...usage, estimated: true }, { ...usage, estimated: false })).toEqual({
    inputTokens: 2,
    outputTokens: 4,
    cacheReadTokens: 6,
    cacheWriteTokens: 8,
    costMicroUsd: 10,
    estimated: true,
  });
  expect(addUsage(NO_USAGE, NO_USAGE)).toEqual(NO_USAGE);
});

describe('a run', () => {
  it('is active while it waits for no person and has not ended', () => {
    const statuses = ['queued', 'running', 'paused', 'needs_human', 'ready', 'failed', 'cancelled'] as const;
    expect(statuses.filter((status) => isActive({ status }))).toEqual(['queued', 'running', 'paused']);
  });

  it("has the base's checks once it is prepared", () => {
    const driven = new DrivenRun();
    expect([baseChecksOf({ ...driven.run, steps: [] }), baseChecksOf(driven.run)]).toEqual([[], []]);
    driven.finish({ checks: [PASSING_CHECK] });
    expect(baseChecksOf(driven.run)).toEqual([PASSING_CHECK]);
  });

  it('keeps its plan until a new one has passed, and counts only the attempts of writers', () => {
    const driven = new DrivenRun(settingsWith()).passTo('code');
    driven.finish({ outcome: 'needs_files' });
    expect([currentPlan(driven.run)?.attempt, attemptsOf(driven.run)]).toEqual([1, 1]);
    driven.finish();
    expect(currentPlan(driven.run)?.attempt).toBe(2);
  });

  it('has a role for each step that asks a model', () => {
    const { run } = new DrivenRun().passTo();
    expect(run.steps.map((step) => roleOf(run, step)).join()).toBe(',TRIAGE,SPEC,IMPLEMENT,,SECURITY,UX,FOREMAN,');
  });
});
