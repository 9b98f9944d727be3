import { checkOf, edited, factsOf, FILE, green, red } from '../test/results';
import { ownTestsPass } from './old-settings';

it.each([
  ['no test', [], false],
  ["only another file's test", [green('old', 'test/b.test.js')], false],
  ['a red test', [red('new')], false],
  ['a green test', [green('new')], true],
])('judges a narrowed run that reports %s', async (_, tests, passes) => {
  const verification = { runSome: () => Promise.resolve([checkOf(tests)]) };
  const results = { base: [checkOf([])], runs: [checkOf([green('new')])] };
  const facts = factsOf({ files: [edited(FILE, undefined, 'new')] });
  expect(await ownTestsPass(verification, { title: '', restorations: [] }, results, facts)).toBe(passes);
});
