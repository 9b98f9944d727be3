import fc from 'fast-check';
import { report, trial } from '../test/trials';
import { compare } from './compare';
import { rateOf } from './rates';

/** `passes[i]` of `repeats` trials of case i pass. */
const measured = (passes: number[], repeats = 1, more = {}) =>
  report(
    passes.flatMap((count, index) =>
      Array.from({ length: repeats }, (_, repeat) =>
        trial({ case: `c${index}`, outcome: repeat < count ? 'pass' : 'fail', ...more }),
      ),
    ),
  );
const shift = (a, b) => compare(a, b)[0].shifts[0];

test('reports with no verdict, or no case in common, give no comparison', () => {
  expect(compare(report([]), report([]))).toEqual([]);
  expect(compare(measured([1]), measured([1], 1, { outcome: 'error' }))).toEqual([]);
  expect(compare(measured([0]), measured([1], 1, { digest: 'edited' }))).toEqual([]);
});

test('the interval is the published one for 81 of 263', () => {
  expect(rateOf(81 / 263, 263)).toMatchObject({ low: expect.closeTo(0.2535, 4), high: expect.closeTo(0.3682, 4) });
});

test('the same gain is noise in one repeat and progress in ten', () => {
  expect(shift(measured([1, 0, 0, 0]), measured([1, 1, 1, 0]))).toMatchObject({
    verdict: 'within noise',
    changed: [{ case: 'c1' }, { case: 'c2', before: { count: 0, of: 1 }, after: { count: 1, of: 1 } }],
  });
  expect(shift(measured([10, 0, 0, 0], 10), measured([10, 10, 10, 0], 10)).verdict).toBe('better');
});

test('more false alarms are worse', () => {
  expect(shift(measured([9], 9, { kind: 'twin' }), measured([0], 9, { kind: 'twin' }))).toMatchObject({
    measure: 'false alarms',
    verdict: 'worse',
  });
});

test('errors on the hard cases do not pass for progress', () => {
  const before = measured([10, 0, 0], 10);
  const failing = (each) => each.case === 'c2' || (each.case === 'c1' && each !== before.trials[10]);
  const after = report(before.trials.map((each) => (failing(each) ? { ...each, outcome: 'error' } : each)));
  expect(compare(before, after)).toMatchObject([{ shifts: [{ cases: 2, difference: { value: 0 } }], leftOut: ['c2'] }]);
  expect(after).toMatchObject({ planted: 30, caught: 10, missed: 1, errors: 19, catchRate: { value: 0.5 } });
});

test('grades are compared only under one rubric', () => {
  const graded = (rubric, passed) => measured([9], 9, { grades: [{ scorer: 'scope', rubric, passed }] });
  const verdicts = (after) => compare(graded('old', false), after)[0].shifts.map(({ verdict }) => verdict);
  expect(verdicts(graded('old', true))).toEqual(['within noise', 'better']);
  expect(verdicts(graded('lenient', true))).toEqual(['within noise']);
});

test('a sweep is compared effort by effort', () => {
  const sweep = report([trial({ case: 'c0', effort: 'low' }), trial({ case: 'c0', effort: 'high' })]);
  expect(compare(sweep, measured([1], 1, { effort: 'high' })).map(({ efforts }) => efforts)).toEqual([
    { before: 'high', after: 'high' },
  ]);
});

test.each([
  [2, 1],
  [6, 1],
  [27, 3],
])('%i cases of pure chance, run %i times, show a change in under 5 of 100 comparisons', (cases, repeats) => {
  const passes = fc.array(fc.noBias(fc.integer({ min: 0, max: 2 ** repeats - 1 })), {
    minLength: cases,
    maxLength: cases,
  });
  const heads = (tosses: number) => tosses.toString(2).replaceAll('0', '').length;
  const claims = fc
    .sample(fc.noBias(fc.tuple(passes, passes)), { seed: 1, numRuns: 200 })
    .filter(
      ([a, b]) => shift(measured(a.map(heads), repeats), measured(b.map(heads), repeats)).verdict !== 'within noise',
    );
  expect(claims.length).toBeLessThan(10);
});
