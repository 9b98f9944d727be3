import { changed } from '../test/changed-file';
import { checkDiffSize, MAX_DIFF_CHARACTERS } from './diff-size';

const limits = { files: 2, changedLines: 10 };
const file = (added = 1, removed = 0, patch = 'x', path = 'a') => changed(path, [], { added, removed, patch });

describe('the diff-size guard', () => {
  it.each([[[]], [[file(), file(1, 0, '')]]])('refuses %j as empty', (files) => {
    expect(checkDiffSize(files, limits).refusal).toEqual({
      code: 'empty_diff',
      message: 'There was no diff to measure.',
    });
  });

  it('passes a diff at every limit', () => {
    expect(checkDiffSize([file(3, 2), file(1, 4, 'x'.repeat(MAX_DIFF_CHARACTERS - 1))], limits)).toEqual({
      guard: 'diff_size',
      examined: { files: 2, lines: 10, characters: MAX_DIFF_CHARACTERS },
    });
  });

  it('does not count the lines of a lockfile', () => {
    const lockfile = file(90_000, 0, 'x'.repeat(3e6), 'web/package-lock.json');
    expect(checkDiffSize([file(), lockfile], limits)).toEqual({
      guard: 'diff_size',
      examined: { files: 2, lines: 1, characters: 1 },
    });
  });

  it.each([
    ['limits.files', [file(), file(), file()]],
    ['limits.changedLines', [file(5, 6)]],
    ['a reviewer can be shown', [file(1, 0, 'x'.repeat(MAX_DIFF_CHARACTERS + 1))]],
  ])('refuses one more than %s', (cause, files) => {
    expect(checkDiffSize(files, limits).refusal).toMatchObject({
      code: 'diff_too_large',
      message: expect.stringContaining(cause),
    });
  });
});
