import { Secrets } from '@andon/secrets';
import { openWorkspace, toolboxOn } from '../../test/workspace';
import { Annotations } from './annotations';
import { MAX_RESULT_BYTES } from './define';

const HEAD = "const test = require('node:test');\n";
const SECRET = 'hunter2-very-private-value';
const workspace = await openWorkspace({
  'cart.test.js': `${HEAD}test('adds (twice)', () => console.log('green noise\\n'.repeat(9000)));
    test('totals', () => { throw Error('wrong total'); });`,
  'vat.test.js': `${HEAD}test('rounds', () => {});`,
  'many.js': `${HEAD}for (let n = 0; n < 250; n++) test('case ' + n, () => { throw Error('${SECRET} '.repeat(900)); });`,
  'exits.js': `${HEAD}test('first', () => {}); process.exit(0);`,
});
afterAll(() => workspace.close());

const run = (checks, input = {}, options = {}) => toolboxOn(workspace, { checks, ...options }).call('run_tests', input);

it('is an error where there is no check to run', async () => {
  expect(await run([])).toEqual({ isError: true, content: expect.stringContaining('no verify commands') });
  expect(await run(['true'], { check: 2 })).toEqual({ isError: true, content: expect.stringContaining('has 1') });
});

it('gives failures first, then counts, and no output of what passed', async () => {
  const { content, isError } = await run(['echo $((6 * 7)) linted', 'node --test']);
  expect(isError).toBe(true);
  expect(content).toMatch(/^FAILED totals \(cart.test.js\)\n.*wrong total.*names no tests.*1 failed, 2 passed/s);
  expect(content).not.toMatch(/green noise|42 linted/);
});

it.each([
  [{ name: 'adds (tw' }, 'adds (twice) (cart.test.js)'],
  [{ file: '/workspace/vat.test.js' }, 'rounds (vat.test.js)'],
])('runs only %j', async (input, label) => {
  expect(await run(['false', 'node --test'], { ...input, check: 2 })).toEqual({
    isError: false,
    content: `PASSED ${label}\n\n\`node --test\`: 0 failed, 1 passed, 0 skipped.`,
  });
});

it('is an error when no test has the name, or the process ends before its tests', async () => {
  const missing = await run(['node --test'], { name: 'totals', file: 'vat.test.js' });
  expect(missing).toEqual({ isError: true, content: expect.stringContaining('No test ran.') });
  expect((await run(['node --test exits.js'])).isError).toBe(true);
});

it('gives the output of a failure that no test explains', async () => {
  expect(await run(['node --test vat.test.js >/dev/null; echo bad $((6 * 7)) >&2; exit 3'])).toEqual({
    isError: true,
    content: expect.stringMatching(/1 passed.*No test explains its exit code 3.*bad 42/s),
  });
});

it('stops at its time bound, and runs no later check', async () => {
  const { content, isError } = await run(['sleep 60', 'later'], { timeoutSeconds: 0.5 });
  expect([isError, content.includes('Stopped after 0.5 seconds'), content.includes('later')]).toEqual([
    true,
    true,
    false,
  ]);
});

it('keeps many long failures within one result, with their count and no part of a secret', async () => {
  const { content } = await run(['node --test many.js'], {}, { annotations: new Annotations(new Secrets([SECRET])) });
  expect(content).toContain('250 failed');
  expect(content).not.toMatch(/hunter|value/);
  expect(content.length).toBeLessThan(MAX_RESULT_BYTES + 300);
});
