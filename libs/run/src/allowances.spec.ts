import { costing, DrivenRun, settingsWith } from '../test/driven-run';
import { spentMicroUsd } from '.';

const USD = 1e6;

function inTriage(limits = {}) {
  const driven = new DrivenRun(settingsWith(limits)).passTo('triage');
  driven.claim();
  return driven;
}

const allowanceOf = (driven: DrivenRun) => driven.step.lease.allowanceMicroUsd / USD;

describe('a step starts with a part of its budget', () => {
  it('so that a 25th can start under the default limits, even when half the day is spent', () => {
    const driven = new DrivenRun().passTo('triage');
    driven.claim({ day: { spentMicroUsd: 100 * USD, reservedMicroUsd: 24 * allowanceOf(inTriage()) * USD } });
    expect(driven.step.lease).toMatchObject({ allowanceMicroUsd: 4 * USD, ceilingMicroUsd: 20 * USD });
  });
});

describe('a step that asks for more', () => {
  it.each([
    ['what it needs and some to spare', { needed: 5 }, 7],
    ["no more than the run's limit", { needed: 19 }, 20],
    ["the run's limit at once, where it needs more than that", { needed: 25, held: 180 }, 20],
    ['what it needs, where others hold all the rest', { needed: 5, held: 195 }, 5],
    ["the day's remainder, where it needs more than that", { needed: 9, daySpent: 194 }, 6],
    ['only what it has spent, where the day is over its limit', { needed: 9, daySpent: 300 }, 3],
    ['what is free, where it cannot wait', { needed: 9, held: 194, canWait: false }, 6],
    ['what it has, where it cannot wait and nothing is free', { needed: 9, held: 199, canWait: false }, 4],
  ])('gets %s', (_, asked, allowance) => {
    const driven = inTriage();
    expect(driven.reserve({ spent: 3, ...asked })).toEqual(['allowance.changed']);
    expect([allowanceOf(driven), driven.step.lease.lastRequest.waiting]).toEqual([allowance, false]);
  });

  it('counts what earlier steps of its run have spent', () => {
    const driven = inTriage();
    driven.finish({ usage: costing(15 * USD) });
    driven.claim();
    driven.reserve({ spent: 3, needed: 9 });
    expect(allowanceOf(driven)).toBe(5);
  });

  it('waits while others hold the money, with only what it has spent, and is recorded as waiting once', () => {
    const driven = inTriage();
    driven.reserve({ spent: 3, needed: 5, held: 195.5 });
    expect(driven.dataOf('allowance.changed')).toEqual([
      { step: 2, ordinal: 1, allowanceMicroUsd: 3e6, spentMicroUsd: 3e6, neededMicroUsd: 5e6, waiting: true },
    ]);
    expect(driven.reserve({ spent: 3, needed: 5, held: 195.5 })).toEqual([]);
    driven.reserve({ spent: 3, needed: 5, held: 100 });
    expect(allowanceOf(driven)).toBe(7);
    expect(driven.reserve({ spent: 6, needed: 8, held: 193 })).toEqual(['allowance.changed']);
  });

  it('keeps what it was given when an earlier request arrives again', () => {
    const driven = inTriage();
    driven.reserve({ spent: 3, needed: 5 });
    expect(driven.reserve({ spent: 3, needed: 5, held: 197, ordinal: 1 })).toEqual([]);
    expect(allowanceOf(driven)).toBe(7);
  });

  it('gets nothing without the lease, for another service, or if it asks no model', () => {
    const asked = { spent: 0, needed: 5 };
    const preparing = new DrivenRun();
    preparing.claim();
    const refusals = [
      inTriage().reserve(asked, { token: 1 }),
      inTriage().reserve(asked, { service: 'coder' }),
      new DrivenRun().passTo('triage').reserve(asked),
      new DrivenRun().passTo().reserve(asked),
      preparing.reserve(asked),
    ];
    expect(refusals).toMatchObject(Array(5).fill({ code: 'stale' }));
  });
});

it.each([
  ['what it said it had spent, and a dollar', undefined, 7],
  ['that and its largest call, where its report is older', { usage: costing(USD), largestCallMicroUsd: 2 * USD }, 8],
  ['no more than its allowance', { usage: costing(9 * USD), largestCallMicroUsd: 5 * USD }, 10],
  ['all that it reported, even past its allowance', { usage: costing(11 * USD), largestCallMicroUsd: USD }, 11],
])('charges a lost step that had asked for more %s', (_, lastReport, usd) => {
  const driven = inTriage();
  driven.reserve({ spent: 6, needed: 8 });
  driven.send({ type: 'lose', token: driven.run.token, lastReport });
  expect(spentMicroUsd(driven.run)).toBe(usd * USD);
});
