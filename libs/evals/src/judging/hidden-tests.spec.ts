import { proveTests, TestRunner } from './hidden-tests';

const prove = (solution, ...runs) =>
  proveTests({ runOnBase: async () => runs.shift() }, { commands: ['test'], files: { 'a.test': '' } }, solution);

const FIX = { 'src/lib.rs': 'fn a() {}' };
const RED = { passed: 4, failure: 'Red.' };

test.each([
  ['pass without a fix', [{ passed: 5 }], /pass without/],
  ['cannot be started', [{ ...RED, notRun: true }], /cannot be run/],
  ['fail with the fix', [RED, RED], /fail with the fix/],
])('tests that %s make no case', async (_, runs, cause) => {
  expect(await prove(FIX, ...runs)).toEqual({ refusal: expect.stringMatching(cause) });
});

test.each([
  ['all that the fix passes', FIX, 7],
  ['what the base passes, where no fix is known', undefined, 4],
  ['none of the tests in the source of the fix', { 'src/lib.rs': '#[test]\nfn a() {}' }, 4],
  ['none of its documentation tests', { 'a.py': 'def a():\n    """\n    >>> a()\n' }, 4],
])('a case asks for %s', async (_, solution, passing) => {
  expect(await prove(solution, RED, { passed: 7 })).toEqual({ passing });
});

test("undoes the agent's runner settings, and keeps its build script and what the known fix edits too", async () => {
  const compose = (_source, _change, restorations) => Promise.reject(restorations.map(({ path }) => path));
  const runner = new TestRunner({ compose } as never, {} as never, undefined);
  const files = ['src/a.rs', '.config/nextest.toml', '.rspec', 'Makefile', 'build.gradle', 'tsconfig.json'];
  const known = { hidden: { commands: ['test'], files: {} }, solution: { 'tsconfig.json': '{}' } };
  await expect(runner.judge({ files } as never, known)).rejects.toEqual(['.config/nextest.toml', '.rspec', 'Makefile']);
});
