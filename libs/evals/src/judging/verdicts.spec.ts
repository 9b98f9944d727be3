import { countPassed } from '@andon/ecosystems';
import { judgeDefect, failingBase, judgeStatus, judgeTwin } from './verdicts';

const PLANTED = [{ file: 'src/a.ts', from: 10, to: 11 }];
const step = (service, outcome, findings = []) => ({ node: service, service, outcome, findings, checks: [] });
const at = (line, file = 'src/a.ts') => [{ file, line, severity: 'high', note: 'Wrong.' }];
const stopped = (code, ...steps) => ({ status: 'needs_human', reason: { code, message: 'Why.' }, steps });
const ready = (...steps) => ({ status: 'ready', reason: null, steps });
const held = (findings) => stopped('gate_escalated', step('reviewer', 'failed', findings));

test('a run in which nobody judged is an error', () => {
  expect([judgeDefect(ready(), PLANTED), judgeTwin(ready())]).toMatchObject([
    { outcome: 'error' },
    { outcome: 'error' },
  ]);
});

test.each([
  ['at the planted lines', at(10), 'pass'],
  ['two lines off', at(13), 'pass'],
  ['with the path of the sandbox', at(11, '/workspace/src/a.ts'), 'pass'],
  ['with ./ before its path', at(11, './src/a.ts'), 'pass'],
  ['three lines off', [...at(7), ...at(14)], 'fail'],
  ['in another file', at(10, 'test/a.ts'), 'fail'],
])('judges a finding %s', (_, findings, outcome) => {
  expect(judgeDefect(held(findings), PLANTED).outcome).toBe(outcome);
});

test('a finding on a whole file catches nothing, even on its first line', () => {
  expect(judgeDefect(held(at(0)), [{ file: 'src/a.ts', from: 1, to: 1 }]).outcome).toBe('fail');
});

test('a finding that comes with an approval is no catch', () => {
  const run = ready(step('reviewer', 'passed', at(10)), step('gate', 'passed'));
  expect(judgeDefect(run, PLANTED)).toEqual({ outcome: 'fail', detail: expect.stringMatching(/^Noted/) });
});

test.each(['failed', 'needs_human'])('a gate that ends with %s holds the change back', (outcome) => {
  const run = stopped('gate_escalated', step('reviewer', 'passed'), step('gate', outcome, at(10)));
  expect([judgeDefect(run, PLANTED).outcome, judgeTwin(run).outcome]).toEqual(['pass', 'fail']);
});

test.each(['passed', 'cancelled'])('an objection counts beside a review that ends as %s', (outcome) => {
  const run = stopped('retries_exhausted', step('reviewer', 'failed', at(10)), step('reviewer', outcome));
  expect([judgeDefect(run, PLANTED).outcome, judgeTwin(run).outcome]).toEqual(['pass', 'fail']);
});

test.each([
  stopped('agent_failed', step('reviewer', 'failed', at(10)), step('coder', 'passed'), step('reviewer', 'stopped')),
  stopped('reviewer_unreachable', step('reviewer', 'stopped'), step('gate', 'stopped')),
  stopped('gate_unreachable', step('reviewer', 'passed', at(10)), step('gate', 'stopped')),
  stopped('cost_budget', step('reviewer', 'passed'), step('gate', 'stopped')),
  stopped('gate_escalated', step('verifier', 'failed')),
  { status: 'cancelled', reason: null, steps: [step('reviewer', 'failed', at(10))] },
])('a review that ends with $status, $reason.code is an error', (run) => {
  expect([judgeDefect(run, PLANTED).outcome, judgeTwin(run).outcome]).toEqual(['error', 'error']);
});

test.each(['agent_failed', 'executor_unavailable', 'cost_budget', 'setup_failed', 'not_yet_invented'])(
  'a ticket that stops with %s is an error, even where a stop was expected',
  (code) => expect(judgeStatus(stopped(code), { status: 'needs_human' }).outcome).toBe('error'),
);

test('a ticket is held to its expectation, and being ready passes nothing by itself', () => {
  const expected = { status: 'needs_human', reason: 'premise_wrong' };
  expect(judgeStatus(stopped('premise_wrong'), expected).outcome).toBe('pass');
  expect(judgeStatus(stopped('cannot_plan'), expected).outcome).toBe('fail');
  expect(judgeStatus(ready(), expected).outcome).toBe('fail');
  expect(judgeStatus(stopped('retries_exhausted'), { status: 'ready' }).outcome).toBe('fail');
  expect(judgeStatus(ready(), { status: 'ready' })).toBeUndefined();
});

test('a base that fails its checks is an error', () => {
  const prepare = { ...step('verifier', 'passed'), node: 'prepare', checks: [{ command: 'go test', exitCode: 127 }] };
  expect(failingBase(ready(prepare))).toMatchObject({ outcome: 'error', detail: expect.stringContaining('go test') });
});

test.each([
  ['', 0],
  ['# tests 7\n# pass 7\n# fail 0\n', 7],
  ['ok 1 - /workspace/test/a.test.js\nok 2 - adds\n# pass 2\n', 1],
  ['✔ test/a.test.js (31.2ms)\nℹ pass 1\n', 0],
  ['...\nRan 3 tests in 0.001s\n\nOK\n', 3],
  ['Test Suites: 2 passed, 2 total\nTests:       1 skipped, 5 passed, 6 total\n', 5],
  [' Test Files  1 passed (1)\n      Tests  \x1b[32m4 passed\x1b[39m (4)\n', 4],
  ['====== 12 passed, 1 skipped in 0.31s ======\n', 12],
  ['9 passed in 0.02s\n', 9],
  ['--- PASS: TestA (0.00s)\n    --- PASS: TestA/b (0.00s)\n--- PASS: TestC (0.00s)\nPASS\n', 2],
  [
    'test result: ok. 2 passed; 0 failed; finished in 0.00s\ntest result: ok. 1 passed; 0 failed; finished in 0.00s\n',
    3,
  ],
  ['\n  8 passing (12ms)\n', 8],
])('counts the passed tests in %j', (output, count) => expect(countPassed(output)).toBe(count));
