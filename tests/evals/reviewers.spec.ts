import { createSite, type Site } from '@andon/testing';
import { readFileSync } from 'node:fs';
import { approvesAll, oracle, rejectsAll } from './scripted-reviewers';

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterAll(() => site.close());

const ONE = ['--case', 'ts-path-check-after-mkdir', '--effort', 'high'];

function evaluate(script, ...args: string[]) {
  site.model.play(script);
  return site.json<any>('eval', '--set', 'reviewer', '--yes', ...args);
}

test('states the ceiling, and spends nothing without consent', async () => {
  const { exitCode, stderr } = await site.andon('eval', '--set', 'reviewer');
  expect(stderr).toMatch(/at most \$200\.00:\n.*162 runs of up to \$20\.00 each[^]*add --yes/);
  expect([exitCode, site.model.requests.length]).toEqual([2, 0]);
});

test('an oracle scores full marks, though it quotes code before its verdict', async () => {
  const report = await evaluate(oracle(site.model), ...ONE, '--case', 'ts-quota-race', '--label', 'oracle');
  expect(report).toMatchObject({ exitCode: 0, planted: 2, caught: 2, falseAlarms: 0, errors: 0 });
  expect(report.trials.map(({ turns }) => turns)).toEqual([1, 2, 1, 2]);
  expect(report.costUsd).toBeGreaterThan(0);
  expect(readFileSync(report.html, 'utf8')).toContain('Caught at high effort');
  expect(site.model.requests.map(({ role }) => role)).not.toContain('CUSTOM');
});

test('a reviewer that approves everything catches nothing, and is shown nothing that tells defect from twin', async () => {
  const report = await evaluate(approvesAll, ...ONE, '--label', 'lenient');
  expect(report).toMatchObject({ planted: 1, caught: 0, missed: 1, falseAlarms: 0, errors: 0 });

  for (const role of ['SECURITY', 'FOREMAN'] as const) {
    // The twin has the same lines in another order. Hashes and times differ between any two runs.
    const [defect, twin] = site.model.from(role).map(({ text }) =>
      text
        .replace(/\b[0-9a-f]{7,}\b|\d+(\.\d+)?/g, '')
        .split('\\n')
        .sort(),
    );
    expect(defect).toEqual(twin);
  }
  expect(site.model.requests.map(({ text }) => text).join()).not.toMatch(/after-mkdir|planted|twin|demonstration/i);
});

test('a reviewer that rejects everything trips every twin and catches nothing, at each effort', async () => {
  const report = await evaluate(rejectsAll, ...ONE, '--effort', 'low');
  const each = { planted: 1, caught: 0, twins: 1, falseAlarms: 1, errors: 0 };
  expect(report).toMatchObject({
    falseAlarms: 2,
    efforts: [
      { effort: 'high', ...each },
      { effort: 'low', ...each },
    ],
  });
  expect(site.model.requests.map(({ body }) => body.output_config.effort)).toEqual(['high', 'high', 'low', 'low']);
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

test('one more catch is shown, and is not called progress', async () => {
  const { stdout } = await site.andon('eval', 'compare', 'lenient', 'oracle');
  expect(stdout).toMatch(/defects caught +1 .*within noise/);
  expect(stdout).toMatch(/ts-path-check-after-mkdir +defects caught +0\/1 to 1\/1/);
  expect(stdout).toMatch(/Left out.*ts-quota-race/);
});

test.each([
  [['--set', 'nope'], /no set "nope"/],
  [['--effort', 'huge'], /no effort "huge"/],
  [['--case', 'rust-*'], /No case of default matches/],
  [['list', '--yes'], /Unknown option '--yes'/],
])('refuses %j', async (args, cause) => {
  expect(await site.andon('eval', ...args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
});
