import { wrap } from '../../test/tool-call';
import { wrapGo } from './wrapper';

const events = (...all: object[]): string => all.map((one) => JSON.stringify({ Package: 'shop', ...one })).join('\n');
const said = (Output: string, Test?: string): object => ({ Action: 'output', Test, Output: `${Output}\n` });
const ADDS = [
  { Action: 'run', Test: 'TestAdds' },
  { Action: 'pass', Test: 'TestAdds' },
];

it('calls a run broken that fails without a word', async () => {
  const { tests, broken, entries } = await wrap(wrapGo, 'test', { exitCodes: [1] });
  expect([tests, broken.length, entries.at(-1)]).toEqual([[], 1, { event: 'end', isPartial: true }]);
});

it.each(['vet ./...', 'test -c', 'test -list .', 'test -fuzz=Parse'])('leaves `go %s` untouched', async (command) => {
  expect(await wrap(wrapGo, command)).toMatchObject({ exitCode: undefined, entries: [], started: [] });
});

it.each([
  ['test -failfast ./...', 'test -json -count=1 ./...'],
  ['-C api test -count 3', '-C api test -json -count 3'],
])('runs `go %s` as `go %s`', async (command, started) => {
  expect((await wrap(wrapGo, command)).started).toEqual([started]);
});

it.each([
  ['fails after its tests passed', [said('PASS'), said('leaked a goroutine'), { Action: 'fail' }], 'outside its tests'],
  ['never ends', [], 'ended before its tests did'],
])('calls a package broken that %s', async (_, rest, message) => {
  const { tests, broken } = await wrap(wrapGo, 'test', { output: events(...ADDS, ...rest), exitCodes: [1] });
  expect(tests).toEqual(['passed shop::TestAdds']);
  expect(broken).toMatchObject([{ name: 'shop', message: expect.stringContaining(message) }]);
});

it.each([
  ['PASS', []],
  ['FAIL', ['failed shop::TestInner/(0x…)']],
])('goes by the verdict %s of the test binary, when its package passes with a red test', async (verdict, tests) => {
  const red = { Action: 'fail', Test: 'TestInner/(0xc000123450)' };
  const output = events(red, said(verdict), { Action: 'pass' });
  expect(await wrap(wrapGo, 'test', { output })).toMatchObject({ tests, broken: [] });
});

it('knows a failed build before Go 1.24, which is no event', async () => {
  const { broken } = await wrap(wrapGo, 'test', { output: 'FAIL\tshop [build failed]', exitCodes: [1] });
  expect(broken).toMatchObject([{ name: 'shop' }]);
});

it('keeps the failure in the middle of a long output', async () => {
  const noise = Array.from({ length: 5000 }, () => said('x'.repeat(80), 'TestAdds'));
  const failure = said('    cart_test.go:9: wrong total', 'TestAdds');
  const output = events(ADDS[0]!, ...noise, failure, ...noise, { Action: 'fail', Test: 'TestAdds' });
  const { entries } = await wrap(wrapGo, 'test', { output });
  expect(entries).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/^[^]{0,2000}wrong total[^]{0,2000}$/) }),
  );
});

it.each([
  ['a file', { files: ['cart_test.go'] }, ' -run=^(TestAdds|TestTotals)$'],
  ['a subtest', { names: ['TestTotals/empty'] }, ' -run=^(TestTotals)$'],
  ['a file of methods', { files: ['suite_test.go'] }, ''],
  ['a name that no function has', { names: ['empty'] }, ''],
])('narrows to %s as far as is safe', async (_, only, option) => {
  const files = {
    'cart_test.go': 'func TestAdds(t *testing.T) {}\r\nfunc TestTotals(t *testing.T) {}',
    'suite_test.go': 'func (s *Suite) TestRounds() {}',
  };
  expect((await wrap(wrapGo, 'test', { files, only })).started).toEqual([`test -json -count=1${option}`]);
});
