import { checkOf, edited, factsOf, green, red } from '../../test/results';
import { classify, withoutSource } from './red-before-green';

const test = green('new');
const failing = (message: string) => ({ test, there: red('new', undefined, message) });

it.each([
  ['flaky', []],
  ['passes_without', [{ test, there: test }]],
  ['proved', [failing('AssertionError: 3 !== 6')]],
  ['proved', [{ test }, failing('TypeError: tax is not a function'), failing('3 !== 6')]],
  ['build_failure', [{ test }]],
  ['build_failure', [failing('TypeError: tax is not a function')]],
  ['build_failure', [failing("ImportError: cannot import name 'tax'")]],
])('reads %s from %j', (proof, outcomes) => {
  expect(classify(outcomes, []).proof).toBe(proof);
});

it('tells a run that did not end from one that could not be built', () => {
  expect(classify([{ test }], [checkOf(137, { fault: 'timeout' })]).proof).toBe('timed_out');
});

it('puts back all but the tests, also inside a source file', () => {
  const tests = '#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n    }\n}\n';
  const files = [
    edited('src/lib.rs', 'fn add() {\n    1\n}\n', `fn add() {\n    2\n}\nfn more() {\n}\n${tests}`),
    edited('src/new.js', undefined, 'new\n'),
    edited('test/a.test.js', 'a', 'b'),
    { ...edited('src/moved.js', 'a', 'b'), previousPath: 'src/old.js' },
  ];
  expect(withoutSource(factsOf({ files }))).toEqual([
    { path: 'src/lib.rs', text: `fn add() {\n    1\n}\n${tests}` },
    ...['src/new.js', 'src/old.js', 'src/moved.js'].map((path) => ({ path })),
  ]);
});
