import { decide, evolve, isActive, NO_USAGE, openSteps, spentMicroUsd, type Run } from '@andon/run';
import fc from 'fast-check';
import { passOf, requestOf, runIdOf, settingsWith } from '../../../infra/fleet/sample-run';
import { Batch } from './batch';
import { ActiveRuns } from './active-runs';
import { claim, systemCommand, reserve } from './operations';

const USD = 1e6;
const NOON_MS = Date.UTC(2027, 0, 1, 12);

/** Runs whose triage waits, in one engine. Each step makes its calls in turn, at their full price. */
function day(limits: object, callsOfRuns: number[][]) {
  const activeRuns = new ActiveRuns();
  const clock = { nowMs: NOON_MS };
  const apply = (operation) => operation.apply(new Batch(activeRuns, clock.nowMs));
  const ended = new Map<string, Run>();
  const finish = (run: Run, result: object) => {
    const ending = { kind: 'finished', guards: [], result };
    const end = { type: 'end', token: run.token, service: openSteps(run)[0].service, ending } as never;
    return apply(systemCommand(run.id, 'test', end)).run as Run;
  };
  const steps = callsOfRuns.map((calls, index) => {
    const request = requestOf(runIdOf(index), settingsWith(limits));
    const { events } = decide(undefined, { type: 'request', request }, NOON_MS) as any;
    activeRuns.put(request.id, {
      run: events.reduce(evolve, undefined),
      tip: { seq: events.length, hash: '0'.repeat(64) },
    });
    const { run } = apply(claim('verifier', 'w', NOON_MS));
    finish(run, passOf(run));
    return { id: request.id, calls: calls.map((usd) => usd * USD), spent: 0, isShort: false };
  });
  const leaseOf = (id: string) => activeRuns.get(id) && openSteps(activeRuns.get(id).run)[0].lease;
  const isOver = (id: string) => ended.has(id) || !activeRuns.get(id) || !isActive(activeRuns.get(id).run);

  function turn(step: (typeof steps)[number]) {
    if (isOver(step.id)) return;
    const lease = leaseOf(step.id);
    if (!lease) return void apply(claim('triage', 'w', clock.nowMs));
    const { run } = activeRuns.get(step.id);
    const usage = { ...NO_USAGE, costMicroUsd: step.spent };
    if (step.calls.length === 0 || step.isShort) return void ended.set(run.id, finish(run, { ...passOf(run), usage }));
    const neededMicroUsd = step.spent + step.calls[0];
    if (neededMicroUsd <= lease.allowanceMicroUsd) return void (step.spent += step.calls.shift());
    const ordinal = (lease.lastRequest?.ordinal ?? 0) + 1;
    const request = { ordinal, spentMicroUsd: step.spent, neededMicroUsd, canWait: true };
    const answer = apply(reserve('triage', { runId: run.id, token: run.token, request })).lease;
    step.isShort = !answer.lastRequest.waiting && answer.allowanceMicroUsd < neededMicroUsd;
  }
  return { steps, turn, leaseOf, isOver, ended, clock };
}

const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);

it('lets 25 steps work at once under the default limits', () => {
  const { steps, turn, leaseOf } = day({}, Array(25).fill([1]));
  steps.forEach(turn);
  expect(steps.filter(({ id }) => leaseOf(id))).toHaveLength(25);
});

it('passes no limit, leaves no step waiting, and cuts one short only when a limit does not cover its call', () => {
  const calls = fc.array(fc.array(fc.integer({ min: 1, max: 7 }), { maxLength: 5 }), { minLength: 2, maxLength: 6 });
  const seen = { short: 0, waited: 0, grown: 0 };
  const operation = fc.array(fc.nat(5), { maxLength: 60, size: 'max' });
  const property = fc.property(fc.integer({ min: 5, max: 60 }), calls, operation, (dayCostUsd, callsOfRuns, turns) => {
    const { steps, turn, leaseOf, isOver, ended } = day({ runCostUsd: 15, dayCostUsd }, callsOfRuns);
    const rounds = Array.from({ length: 100 * steps.length }, (_, index) => index);
    for (const step of [...turns, ...rounds].map((index) => steps[index % steps.length])) {
      if (isOver(step.id)) continue;
      const wasShort = step.isShort;
      turn(step);
      const spent = sum(steps.map(({ spent }) => spent));
      expect(spent).toBeLessThanOrEqual(dayCostUsd * USD);
      seen.waited += Number(Boolean(leaseOf(step.id)?.lastRequest?.waiting));
      if (step.isShort && !wasShort)
        expect(step.spent + step.calls[0] > 15 * USD || spent + step.calls[0] > dayCostUsd * USD).toBe(true);
    }
    expect(steps.filter(({ id }) => !isOver(id))).toEqual([]);
    for (const run of ended.values()) expect(spentMicroUsd(run)).toBeLessThanOrEqual(15 * USD);
    seen.short += steps.filter(({ isShort }) => isShort).length;
    seen.grown += steps.filter(({ spent }) => spent > 4 * USD).length;
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
});

it('serves a step that waits for money before it starts a new one', () => {
  const { steps, turn, leaseOf } = day({ dayCostUsd: 11 }, [[2, 8], [], []]);
  const [waiting, holding, newer] = steps;
  [waiting, holding, waiting, waiting, newer].forEach(turn);
  expect([leaseOf(waiting.id).lastRequest.waiting, leaseOf(newer.id)]).toEqual([true, undefined]);
  [holding, newer, waiting, waiting].forEach(turn);
  expect(waiting.spent).toBe(10 * USD);
});

it("gives a step that began with the last of one day's money more from the next day", () => {
  const { steps, turn, clock } = day({ dayCostUsd: 10 }, [[7], [2, 5]]);
  const [earlier, late] = steps;
  [earlier, earlier, earlier, earlier, late, late].forEach(turn);
  clock.nowMs += 86_400_000;
  [late, late].forEach(turn);
  expect([earlier.spent, late.spent]).toEqual([7 * USD, 7 * USD]);
});
