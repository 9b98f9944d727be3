import { NO_TESTS } from '../../../../libs/run/test/test-summary';
import { testLines } from './tests';

it('keeps each name on its line and inert, and says how many it leaves out', () => {
  const tests = { ...NO_TESTS, failed: 3, failing: ['\x1b[2Jgone', 'a\nNext: rm', 'third'], flaky: ['x'.repeat(900)] };
  expect(testLines({ checks: [{ command: 'test', exitCode: 1, durationMs: 1, tests: 4 }], tests }, 2)).toEqual([
    '0 passed, 3 failed.',
    'Failing:',
    '  \\u001b[2Jgone',
    '  a Next: rm',
    '  and 1 more',
    `Flaky on the base too: ${'x'.repeat(159)}…`,
  ]);
});
