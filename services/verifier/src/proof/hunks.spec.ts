import fc from 'fast-check';
import { edited, factsOf } from '../../test/results';
import { editsOf, putBack } from './hunks';
import { hunksOf, sourceEdits } from './untested';

it('gives the base back when every edit is put back', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'b\r\n', '\n', '}\n', 'c'), { maxLength: 12 })
    .map((lines) => lines.join(''));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const file = edited('a.js', before, after);
      expect(putBack(file, editsOf(file)).text).toBe(before);
    }),
    { seed: 16 },
  );
});

it.each([
  ['an altered line', 'a.js', 'a\nB\nc\nd\n', [[2, 2]]],
  ['a deletion, at the line before it', 'a.js', 'a\nb\nd\n', [[2, 2]]],
  [
    'two edits with a line between',
    'a.js',
    'A\nb\nC\nD\n',
    [
      [1, 1],
      [3, 4],
    ],
  ],
  ['comments and blank lines', 'a.js', '// why\na\n\nb // so\nc\n/**\n * d\n */\nd\n', []],
  [
    'code that looks like a comment',
    'a.c',
    '#include <a>\na\nb\n*p = 1;\nc\nd\n',
    [
      [1, 1],
      [4, 4],
    ],
  ],
  ...['README.md', 'package-lock.json', 'docs/conf.py', 'test/a.js'].map((path) => [path, path, 'x\n', []]),
] as [string, string, string, number[][]][])('finds the hunks of source in %s', (_, path, after, lines) => {
  const hunks = hunksOf(sourceEdits(factsOf({ files: [edited(path, 'a\nb\nc\nd\n', after)] })));
  expect(hunks.map(({ startLine, endLine }) => [startLine, endLine])).toEqual(lines);
});
