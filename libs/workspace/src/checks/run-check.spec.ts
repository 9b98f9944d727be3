import { workspaceFixture } from '@andon/testing';
import type { CommandEntry } from '@andon/settings';
import { type CheckOptions, runCheck } from './run-check';

const HEAD = "const { test, describe, before } = require('node:test'); const assert = require('node:assert');\n";
const fixture = await workspaceFixture({
  'package.json': JSON.stringify({ scripts: { test: 'NODE_OPTIONS=--no-warnings node --test test/a.test.js' } }),
  'test/a.test.js': `${HEAD}describe('cart', () => { test('adds', () => {}); test('adds', () => {});
    test('totals', () => assert.equal(1, 2, 'wrong total')); }); test('later', { todo: true }, () => {});`,
});
const workspace = await fixture.open();
afterAll(() => workspace.close());

const check = (entry: CommandEntry, options: Partial<CheckOptions> = {}) =>
  runCheck(workspace, entry, { timeoutMs: 60_000, ...options });
const idsOf = async (...request: Parameters<typeof check>) =>
  (await check(...request)).report?.tests.map(({ status, id }) => `${status} ${id}`);

it('reads tests by name through a script that sets NODE_OPTIONS, and runs one of them again', async () => {
  const { report, exitCode, narrowed } = await check('npm test');
  expect([exitCode, narrowed, report?.broken, report?.isPartial]).toEqual([1, false, [], false]);
  expect(report?.tests.map(({ status, id }) => `${status} ${id}`)).toEqual([
    'passed test/a.test.js::cart > adds',
    'passed test/a.test.js::cart > adds #2',
    'failed test/a.test.js::cart > totals',
    'skipped test/a.test.js::later',
  ]);
  expect(report?.tests[2]?.message).toContain('wrong total');
  expect(await idsOf('node --test', { only: [report!.tests[2]!] })).toEqual(['failed test/a.test.js::cart > totals']);
});
