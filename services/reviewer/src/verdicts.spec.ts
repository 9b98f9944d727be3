import { ACCEPTANCE, type Acceptance, checkOpened, verdictOfAcceptance } from './verdicts';

const answer = (results: string[], usable = true) =>
  ({
    checks: results.map((result) => ({ claim: 'It saves.', result, evidence: 'I clicked.' })),
    usable,
    findings: [{ file: 'a.js', line: 1, severity: 'high', note: 'Something else is broken.' }],
  }) as Acceptance;

it.each([
  [[], true, 'unverified'],
  [[], false, 'changes_requested'],
  [['pass', 'pass'], true, 'approved'],
  [['pass'], false, 'changes_requested'],
  [['pass', 'could_not_verify'], true, 'unverified'],
  [['could_not_verify', 'fail'], true, 'changes_requested'],
])('reads the checks %j, with usable %s, as %s', (results, usable, verdict) => {
  expect(verdictOfAcceptance(answer(results, usable))).toBe(verdict);
});

it('always tells people whether the result is usable', () => {
  expect(ACCEPTANCE.summarize(answer([])).summary).toBe('The result is usable. Nothing was checked.');
  expect(ACCEPTANCE.summarize(answer(['fail'], false)).summary).toBe(
    'The result is not usable.\nFail: It saves. (I clicked.)',
  );
});

it('refuses an approval when nothing was opened, and no other verdict', () => {
  expect(checkOpened('approved', 0)).toMatchObject({ examined: { opened: 0 }, refusal: { code: 'agent_failed' } });
  expect([checkOpened('approved', 1).refusal, checkOpened('changes_requested', 0).refusal]).toEqual([
    undefined,
    undefined,
  ]);
});
