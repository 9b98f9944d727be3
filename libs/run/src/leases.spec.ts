import { changeNumber, costing, DrivenRun, hash, settingsWith, sha, standardWith } from '../test/driven-run';
import { attemptsOf, decide, spentMicroUsd } from '.';

const STALE = { code: 'stale', message: 'The run has moved on.' };
const passed = { kind: 'finished', guards: [], result: { outcome: 'passed' } } as never;
const limited = (retryAfterMs?: number) => ({ kind: 'released', cause: 'limited', trace: {}, retryAfterMs }) as const;

describe('claims', () => {
  it('refuses a command for a run that does not exist', () => {
    expect(decide(undefined, { type: 'cancel' }, 0)).toMatchObject({
      refusal: { code: 'unknown_run', message: expect.stringContaining('andon runs') },
    });
  });

  it('starts one run for a request that arrives twice', () => {
    const driven = new DrivenRun();
    expect(driven.send({ type: 'request', request: driven.events[0]!.data as never })).toStrictEqual([]);
  });

  it('gives a step to one worker of the service that owns it', () => {
    const driven = new DrivenRun().passTo('triage');
    expect(driven.claim({ service: 'coder' })).toMatchObject(STALE);
    expect(driven.claim({ step: 1 })).toMatchObject(STALE);
    expect(driven.claim()).toEqual(['guard.passed', 'step.started']);
    expect(driven.claim()).toMatchObject(STALE);
    expect(driven.send({ type: 'giveUp', step: 2 })).toMatchObject(STALE);
  });

  it('loses no lease where there is none', () => {
    for (const driven of [new DrivenRun(), new DrivenRun().passTo()])
      expect(driven.send({ type: 'lose', token: driven.run.token })).toEqual(STALE);
  });

  it('hands the run to a person when no worker comes', () => {
    const driven = new DrivenRun();
    driven.send({ type: 'giveUp', step: 1 });
    expect(driven.stop).toEqual(['needs_human', 'worker_unreachable', 'triage']);
  });

  it('drops a result with an old token, from another service, or sent twice', () => {
    const driven = new DrivenRun().passTo('triage');
    driven.claim();
    const old = driven.run.token;
    driven.send({ type: 'lose', token: old });
    driven.claim();
    const { token } = driven.run;

    expect(driven.send({ type: 'end', token: old, service: 'triage', ending: passed })).toMatchObject(STALE);
    expect(driven.send({ type: 'lose', token: old })).toMatchObject(STALE);
    expect(driven.send({ type: 'end', token, service: 'coder', ending: passed })).toMatchObject(STALE);
    expect(driven.send({ type: 'end', token, service: 'triage', ending: passed })).toContain('step.finished');
    expect(driven.send({ type: 'end', token, service: 'triage', ending: passed })).toMatchObject(STALE);
  });
});

describe('money', () => {
  it('allows a step what is left of the run, and stops before spending when nothing is', () => {
    const driven = new DrivenRun(settingsWith({ runCostUsd: 1 })).passTo('triage');
    driven.finish({ usage: costing(400_000) });
    driven.claim();
    expect(driven.step?.lease?.allowanceMicroUsd).toBe(600_000);
    driven.finish({ usage: costing(600_000) });

    expect(driven.claim()).toEqual(['guard.refused', 'step.finished', 'run.escalated']);
    expect(driven.stop).toEqual(['needs_human', 'cost_budget', 'code']);
    expect(driven.run.stop?.reason.message).toBe('The run has spent $1.00, and limits.runCostUsd is $1.');
  });

  it("holds a step back while others hold the day's money, and stops it when that is spent", () => {
    const driven = new DrivenRun().passTo('triage');
    expect(driven.claim({ day: { spentMicroUsd: 100e6, reservedMicroUsd: 96e6 + 1 } })).toMatchObject({
      code: 'later',
      message: expect.stringContaining('Other steps hold'),
    });
    driven.claim({ day: { spentMicroUsd: 200e6, reservedMicroUsd: 5 } });
    expect(driven.run.stop?.reason.message).toBe("Today's runs have spent $200.00, and limits.dayCostUsd is $200.");
  });

  it("allows no more than the day's remainder", () => {
    const driven = new DrivenRun().passTo('triage');
    driven.claim({ day: { spentMicroUsd: 197e6, reservedMicroUsd: 0 } });
    expect(driven.step?.lease?.allowanceMicroUsd).toBe(3e6);
  });

  it.each([
    ['its last report plus one largest call', 'triage', { usage: costing(300), largestCallMicroUsd: 50 }, 350],
    ['a dollar when it never reported', 'triage', undefined, 1_000_000],
    ['nothing when it asks no model', 'prepare', undefined, 0],
  ])('charges a lost or cancelled step %s', (_, node, lastReport, charge) => {
    for (const type of ['lose', 'cancel'] as const) {
      const driven = new DrivenRun().passTo(node);
      driven.claim();
      const { token } = driven.run;
      driven.send(type === 'lose' ? { type, token, lastReport } : { type, lastReports: { [token]: lastReport } });
      expect([spentMicroUsd(driven.run), driven.run.steps.at(-1)?.usage.estimated]).toEqual([charge, charge > 0]);
    }
  });
});

describe('crashes', () => {
  it('counts lost leases and thrown faults against one stored bound, but not a clean shutdown', () => {
    const driven = new DrivenRun().passTo('code');
    driven.end({ kind: 'released', cause: 'crashed', trace: {} });
    driven.end({ kind: 'released', cause: 'interrupted', trace: {} });
    driven.claim();
    driven.send({ type: 'lose', token: driven.run.token });
    expect(driven.run.status).toBe('running');

    driven.end({ kind: 'released', cause: 'crashed', trace: {}, detail: hash(3) });
    expect(driven.stop).toEqual(['needs_human', 'worker_unreachable', 'code']);
    expect([driven.run.stop?.reason.detail, attemptsOf(driven.run)]).toEqual([hash(3), 1]);
    expect(driven.run.stop?.reason.message).toBe('The coder service crashed or vanished on each of 3 tries.');
  });

  it('cancels with no worker alive, and drops what one sends later', () => {
    const driven = new DrivenRun().passTo('triage');
    driven.claim();
    expect(driven.send({ type: 'cancel' })).toEqual(['step.released', 'run.cancelled']);
    expect(driven.send({ type: 'end', token: driven.run.token, service: 'triage', ending: passed })).toMatchObject(
      STALE,
    );
    expect([driven.send({ type: 'cancel' }), driven.trail.at(-1)]).toEqual([[], 'triage#1 cancelled']);
    expect(driven.dataOf('step.released')).toMatchObject([{ cause: 'cancelled' }]);
  });

  it.each([
    ['for a worker', 1],
    ['for a person before its first step', 0],
  ])('cancels a run that waits %s, and releases nothing', (_, maxRetries) => {
    const driven = new DrivenRun(settingsWith(), standardWith({ replan: { maxRetries } }, 'replan'));
    expect(driven.send({ type: 'cancel' })).toEqual(['run.cancelled']);
  });
});

describe("a provider's limit", () => {
  it('pauses until the reset, keeps the work so far and spends no attempt', () => {
    const driven = new DrivenRun().passTo('code');
    driven.end({ ...limited(5000), trace: { change: changeNumber(8), usage: costing(7) } });
    expect([driven.run.status, driven.run.change?.commit, spentMicroUsd(driven.run)]).toEqual(['paused', sha(8), 7]);
    expect(driven.run.pause?.byProvider).toBe(true);

    driven.nowMs += 4999;
    expect([driven.claim(), driven.send({ type: 'resume' })]).toMatchObject([STALE, STALE]);
    driven.nowMs += 1;
    driven.send({ type: 'resume' });
    expect([driven.passTo().run.status, attemptsOf(driven.run)]).toEqual(['ready', 1]);
  });

  it('takes no change from a step that may not write', () => {
    const driven = new DrivenRun().passTo('security');
    driven.end({ ...limited(), trace: { change: changeNumber(8) } });
    expect(driven.run.change?.commit).toBe(sha(4));
  });

  it('pauses another run before it asks, but not a step that needs no model', () => {
    const driven = new DrivenRun();
    const providerPausedUntilMs = driven.nowMs + 9000;
    expect(driven.claim({ providerPausedUntilMs })).toEqual(['step.started']);
    driven.finish();
    driven.claim({ providerPausedUntilMs });
    expect(driven.run.pause).toEqual({
      until: new Date(providerPausedUntilMs).toISOString(),
      byProvider: false,
      step: 2,
    });
  });

  it('waits longer each time when no reset is given, and goes to a person at the bound', () => {
    const driven = new DrivenRun(settingsWith({ pauseMinutes: 8 })).passTo('plan');
    const minutes = [];
    for (driven.end(limited()); driven.run.pause; driven.end(limited())) {
      minutes.push((Date.parse(driven.run.pause.until) - driven.nowMs) / 60_000);
      driven.nowMs = Date.parse(driven.run.pause.until);
      driven.send({ type: 'resume' });
    }
    expect(minutes).toEqual([1, 1, 2, 4]);
    expect(driven.stop).toEqual(['needs_human', 'executor_unavailable', 'plan']);
    expect(driven.run.stop?.reason.message).toContain('limits.pauseMinutes (8)');

    driven.send({ type: 'retry', settings: driven.run.settings });
    expect([driven.run.status, driven.run.stop, driven.run.pausedMs]).toEqual(['running', undefined, 0]);
  });

  it("starts a step at the very moment that another run's pause ends", () => {
    const driven = new DrivenRun().passTo('triage');
    expect(driven.claim({ providerPausedUntilMs: driven.nowMs })).toContain('step.started');
  });
});
