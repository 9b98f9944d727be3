import { changed } from '../test/changed-file';
import { linesOf, touchedPaths } from './changed-file';

describe('the lines of a patch', () => {
  it.each(['', 'old mode 100644\nnew mode 100755\n', '--- a/x\n+++ b/x'])(
    'are none in %j, which has no hunk',
    (patch) => {
      expect(linesOf({ patch }, '+')).toEqual([]);
    },
  );

  it('leave out the header, and keep a line that only looks like one', () => {
    const file = changed('a.sql', [' same', '--- comment', '+++count', '@@ -9 +9 @@ f()', '+late']);
    expect([linesOf(file, '-'), linesOf(file, '+')]).toEqual([['-- comment'], ['++count', 'late']]);
  });

  it('need no header', () => {
    expect(linesOf({ patch: '@@ -1 +1 @@ f()\n+a' }, '+')).toEqual(['a']);
  });
});

describe('the paths of a change', () => {
  it('are none without files', () => {
    expect(touchedPaths([])).toEqual([]);
  });

  it('hold both ends of a rename, and each path once', () => {
    expect(touchedPaths([changed('b', [], { previousPath: 'a' }), changed('a'), changed('c')])).toEqual([
      'a',
      'b',
      'c',
    ]);
  });
});
