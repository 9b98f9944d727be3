import { NO_TESTS } from '../../run/test/test-summary';
import { describeCheck, describeTests } from './test-wording';

const suite = { command: 'npm test', exitCode: 0, durationMs: 1, tests: 42 };
const lint = { command: 'npm run lint', exitCode: 0, durationMs: 1 };

it('says nothing where no check ran', () => {
  expect([describeTests({}), describeTests({ checks: [], tests: null })]).toEqual([undefined, undefined]);
});

it('says that only exit codes are known, where no check reports its tests', () => {
  expect(describeTests({ checks: [lint], tests: null })).toEqual({
    headline: expect.stringMatching(/^Only exit codes are known/),
    lists: [],
  });
});

it('only marks a check without names, beside one that has them', () => {
  expect(describeTests({ checks: [lint, suite], tests: { ...NO_TESTS, passed: 42 } })).toEqual({
    headline: '42 passed, 0 failed.',
    lists: [{ label: 'Known only by exit code', items: ['npm run lint'] }],
  });
});

it('counts the tests, and names each kind with the failures first', () => {
  const names = { knownFailing: ['b'], flaky: ['c'], failing: ['a'], fixed: ['e'], removed: ['d'], proving: ['f'] };
  const { headline, lists } = describeTests({
    checks: [suite],
    tests: { passed: 38, failed: 1, skipped: 2, added: 3, omitted: 4, ...names },
    untested: [{ file: 'vat.js', startLine: 1, endLine: 1 }],
    untried: [{ file: 'sum.js', startLine: 4, endLine: 9 }],
  })!;
  expect(headline).toBe(
    '38 passed, 1 newly failed, 2 skipped. The change adds 3 tests. The lists leave out 4 of the names.',
  );
  expect(lists.flatMap(({ items }) => items)).toEqual(['a', 'b', 'c', 'd', 'vat.js:1', 'sum.js:4-9', 'e', 'f']);
});

it('tells a check that found no test from one that reports none, and says why a red one was let pass', () => {
  const checks = [lint, { ...suite, tests: 0 }, { ...suite, tests: 1, exitCode: 1, tolerated: true }];
  expect(checks.map(describeCheck)).toEqual([
    'exit code 0',
    'exit code 0, 0 tests',
    'exit code 1, 1 test, no new failure',
  ]);
});
