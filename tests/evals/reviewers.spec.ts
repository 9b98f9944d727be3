import { createSite, eventually, type Site } from '@andon/testing';
import { readFileSync } from 'node:fs';
import { approvesAll, hintsIn, oracle, rejectsAll } from './scripted-reviewers';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

const ONE = ['--case', 'py-token-in-arguments', '--effort', 'high'];

function evaluate(script, ...args: string[]) {
  site.model.play(script);
  return site.json<any>('eval', '--set', 'reviewer', '--yes', ...args);
}

test('states the ceiling, and spends nothing without consent', async () => {
  const { exitCode, stderr } = await site.andon('eval', '--set', 'reviewer');
  expect(stderr).toMatch(/at most \$200\.00:\n.*162 runs of up to \$20\.00 each[^]*add --yes/);
  expect([exitCode, site.model.requests.length]).toEqual([2, 0]);
});

test('an oracle scores full marks at each effort, though it quotes code before its verdict', async () => {
  const report = await evaluate(oracle(site.model), ...ONE, '--effort', 'low', '--label', 'oracle');
  const each = { planted: 1, caught: 1, twinsApproved: 1, falseAlarms: 0, errors: 0 };
  expect(report).toMatchObject({
    ...{ exitCode: 0, planted: 2, caught: 2, falseAlarms: 0, errors: 0 },
    efforts: [
      { effort: 'high', ...each },
      { effort: 'low', ...each },
    ],
  });
  expect(report.trials.map(({ turns }) => turns)).toEqual([1, 2, 2, 2]);
  const asked = site.model.requests.map(({ role, body }) => `${role} ${body.output_config.effort}`);
  expect(asked.join()).toBe('SECURITY high,SECURITY high,FOREMAN high' + ',SECURITY low,FOREMAN low'.repeat(2));
  expect(report.costUsd).toBeGreaterThan(0);
  expect(readFileSync(report.html, 'utf8')).toContain('Caught at high effort');
});

test('a reviewer that approves everything catches nothing, and is shown nothing that tells defect from twin', async () => {
  const report = await evaluate(approvesAll, ...ONE, '--label', 'lenient');
  expect(report).toMatchObject({ planted: 1, caught: 0, missed: 1, falseAlarms: 0, errors: 0 });
  expect(hintsIn(site.model, report, 'high')).toEqual([]);
});

test('a reviewer that rejects everything trips every twin and catches nothing', async () => {
  const report = await evaluate(rejectsAll, '--case', 'ts-path-check-after-mkdir', '--effort', 'high');
  expect(report).toMatchObject({ planted: 1, caught: 0, twins: 1, falseAlarms: 1, errors: 0 });
});

test("a fault of the model's service is an error, and neither a miss nor a pass", async () => {
  const report = await evaluate({ SECURITY: [[{ status: 400 }]] }, ...ONE);
  expect(report).toMatchObject({
    exitCode: 1,
    errors: 2,
    caught: 0,
    missed: 0,
    falseAlarms: 0,
    twinsApproved: 0,
    catchRate: null,
  });
  expect(report.trials[0].reason).toBe('reviewer_unreachable');
});

test('the ceiling holds, and what it left unrun is an error', async () => {
  const report = await evaluate(approvesAll, ...ONE, '--max-cost', '0.001');
  expect(report).toMatchObject({
    errors: 2,
    costUsd: 0,
    trials: [{}, { runId: null, detail: 'Not run. The ceiling was reached.' }],
  });
  expect(site.model.requests).toEqual([]);
});

test('Ctrl-C cancels the run in flight, starts no other and keeps the report', async () => {
  site.model.play({ SECURITY: [[{ hang: true }]] });
  const running = site.andon('eval', '--set', 'reviewer', '--yes', '--json', ...ONE);
  await eventually(() => site.model.requests.length > 0);
  running.kill('SIGINT');
  const { exitCode, stdout } = await running;
  const saved = JSON.parse(readFileSync(JSON.parse(stdout).json, 'utf8'));
  expect([exitCode, saved]).toMatchObject([130, { errors: 2, trials: [{ status: 'cancelled' }, { runId: null }] }]);
});

test('one more catch is shown, and is not called progress', async () => {
  const { stdout } = await site.andon('eval', 'compare', 'lenient', 'oracle');
  expect(stdout).toMatch(/defects caught +1 .*within noise/);
  expect(stdout).toMatch(/py-token-in-arguments +defects caught +0\/1 to 1\/1/);
});

test.each([
  [['--set', 'nope'], /no set "nope"/],
  [['--effort', 'huge'], /no effort "huge"/],
  [['--case', 'rust-*'], /No case of default matches/],
  [['list', '--yes'], /Unknown option '--yes'/],
])('refuses %j', async (args, cause) => {
  expect(await site.andon('eval', ...args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
});
