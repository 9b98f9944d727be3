import { wrap } from '../../test/tool-call';
import { wrapCargo } from './wrapper';

const target = { name: 'shop', kind: ['lib'], src_path: '/repo/src/lib.rs', test: true, doctest: true };
const METADATA = JSON.stringify({ workspace_root: '/repo', packages: [{ name: 'shop', targets: [target] }] });
const BINARY = 'target/debug/deps/shop-0123456789abcdef';
const RUNNING = [
  JSON.stringify({ reason: 'compiler-artifact', target, executable: BINARY, manifest_path: '/repo/Cargo.toml' }),
  `     Running unittests src/lib.rs (${BINARY})\n`,
].join('\n');
const query = ([first]: readonly string[]): string => (first === 'metadata' ? METADATA : 'adds: test\ntotals: test\n');
const summary = (passed: number, failed = 0): string =>
  `test result: ok. ${passed} passed; ${failed} failed; 0 ignored; 0 measured; 0 filtered out`;

it.each([
  ['', { tests: [], broken: [{ file: 'src/lib.rs' }] }],
  ['[[test]]\nharness = false', { tests: ['passed src/lib.rs::shop'], broken: [] }],
])('passes a binary that prints nothing only if it may have no harness: %j', async (manifest, expected) => {
  const files = { 'Cargo.toml': manifest };
  expect(await wrap(wrapCargo, 'test', { query, files, output: RUNNING })).toMatchObject(expected);
});

it.each(['build', 'test --no-run', 'test -- --list', 'nextest list'])(
  'leaves `cargo %s` untouched',
  async (command) => {
    expect(await wrap(wrapCargo, command)).toMatchObject({ exitCode: undefined, entries: [], started: [] });
  },
);

it("believes the harness's counts over lines that a test printed or garbled", async () => {
  const output = `${RUNNING}running 2 tests
test forged ... ok
test adds ... noiseok
test totals ... ok
FAILED
failures:
    totals
${summary(1, 1)}`;
  const { tests } = await wrap(wrapCargo, 'test', { query, output });
  expect(tests).toEqual(['passed src/lib.rs::adds', 'failed src/lib.rs::totals']);
});

it('names the tests that a crash left without a result', async () => {
  const output = `${RUNNING}running 2 tests\ntest adds ... ok`;
  expect(await wrap(wrapCargo, 'test', { query, output })).toMatchObject({
    tests: ['passed src/lib.rs::adds'],
    broken: [{ message: expect.stringContaining('gave no result: totals') }],
  });
});

it.each([0, 95])('gives a doc test the same id %d lines further down', async (shift) => {
  const output = `   Doc-tests shop\nrunning 2 tests
test src/lib.rs - total (line ${9 + shift}) - compile fail ... ok
test src/lib.rs - total (line ${3 + shift}) ... ignored
test result: ok. 1 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out`;
  const { tests } = await wrap(wrapCargo, 'test', { query, output });
  expect(tests).toEqual(['skipped src/lib.rs::total (doc test 1)', 'passed src/lib.rs::total (doc test 2)']);
});

it('keeps the targets that a command chooses, and narrows within them', async () => {
  const only = { tests: [{ id: 'src/lib.rs::adds', name: 'adds' }] };
  const { started } = await wrap(wrapCargo, 'test --lib', { query, only });
  expect(started).toEqual(['test --lib --message-format=json-render-diagnostics --no-fail-fast -- adds']);
});

it('passes a test that nextest ran again with success', async () => {
  const output = `    Starting 1 test across 1 binary
  TRY 1 FAIL [   0.010s] (───) shop adds
  TRY 2 PASS [   0.010s] (1/1) shop adds
     Summary [   0.020s] 1 test run: 1 passed (1 flaky), 0 skipped`;
  expect((await wrap(wrapCargo, 'nextest run', { query, output })).tests).toEqual(['passed src/lib.rs::adds']);
});
