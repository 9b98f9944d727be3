import { checkOf, green, red } from '../test/results';
import { ROUNDS, settleFlakyTests, settleRedBase } from './flaky-tests';
import { compare } from './verdict/compare';
import { flakyOf } from './verdict/results';

/** For each test, its results in turn, and then the last for ever: `.` passes and `F` fails. */
function giving(results: Record<string, string>) {
  const counts: Record<string, number> = {};
  const rerun = async (tests) =>
    tests.map(({ name }) => {
      counts[name] = (counts[name] ?? 0) + 1;
      return ((results[name]![counts[name] - 1] ?? results[name]!.at(-1)) === '.' ? green : red)(name);
    });
  return { counts, rerun };
}

async function settle(onChange: Record<string, string>, onBase: Record<string, string>, message?: string, more = {}) {
  const [change, base, names] = [giving(onChange), giving(onBase), Object.keys(onChange)];
  const before = checkOf(
    names.map((name) => green(name)),
    more,
  );
  const now = checkOf(names.map((name) => red(name, undefined, message)));
  const check = await settleFlakyTests(compare(before, now, []), { change: change.rerun, base: base.rerun });
  return { failing: compare(before, check, []).failing, flaky: flakyOf(check).map(({ name }) => name), change, base };
}

it('runs nothing again where nothing is newly red, or only a new test', async () => {
  for (const check of [checkOf([]), checkOf([red('new')])])
    expect(await settleFlakyTests(compare(checkOf([]), check, []), {} as never)).toBe(check);
});

it('judges each test by its own reruns', async () => {
  const { failing, flaky, change } = await settle(
    { old: 'F.', made: '.', broken: 'F' },
    { old: '....F', made: '.', broken: '.' },
  );
  expect(flaky).toEqual(['old']);
  expect(failing).toMatchObject([
    { name: 'made', message: expect.stringContaining('made it flaky') },
    { name: 'broken' },
  ]);
  expect(change.counts.broken).toBe(ROUNDS.steady);
});

it('does not excuse a flaky test that never passes on the change', async () => {
  const { failing, change } = await settle({ old: 'F' }, { old: 'F.' });
  expect([failing.length, change.counts.old]).toEqual([1, ROUNDS.most]);
});

it('leaves the base alone when it is known to vary', async () => {
  const { flaky, base } = await settle({ old: '.' }, {}, '', { flakyTests: [green('old').id] });
  expect([flaky, base.counts]).toEqual([['old'], {}]);
});

it.each([
  ['.', ['slow']],
  ['.F.', []],
])('takes a timeout whose reruns give %s for load: %j', async (slow, flaky) => {
  expect((await settle({ slow }, { slow: '.' }, 'Timed out after 2000 ms')).flaky).toEqual(flaky);
});

it.each([
  'AssertionError: 2 !== 3\n    at Timeout._onTimeout (test/a.test.js:3:1)',
  'assert 2 == 3\n\n    def test_race():\n>       assert fetch(timeout=5) == 3',
])('does not take %j for a timeout', async (message) => {
  expect((await settle({ race: '.' }, { race: '.' }, message)).failing).toHaveLength(1);
});

it('does not take a test for red on the base that failed there by chance', async () => {
  const base = await settleRedBase(checkOf([red('chance'), red('old')]), giving({ chance: 'F.', old: 'F' }).rerun);
  expect(compare(base, checkOf([red('chance'), red('old')]), []).failing).toEqual([red('chance')]);
});
