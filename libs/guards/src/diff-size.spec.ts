import { checkDiffSize, MAX_DIFF_CHARACTERS } from './diff-size';

const limits = { files: 2, changedLines: 10 };
const file = (added = 1, removed = 0) => ({ path: 'a', added, removed });

describe('the diff-size guard', () => {
  it.each([
    ['', []],
    ['', [file()]],
    ['x', []],
  ])('refuses the text %j with the files %j as empty', (text, files) => {
    expect(checkDiffSize({ text, files }, limits).refusal?.code).toBe('empty_diff');
  });

  it('passes a diff at every limit', () => {
    const diff = { text: 'x'.repeat(MAX_DIFF_CHARACTERS), files: [file(3, 2), file(1, 4)] };
    expect(checkDiffSize(diff, limits)).toEqual({
      guard: 'diff_size',
      examined: { files: 2, lines: 10, characters: MAX_DIFF_CHARACTERS },
    });
  });

  it.each([
    ['limits.files', 'x', [file(), file(), file()]],
    ['limits.changedLines', 'x', [file(5, 6)]],
    ['a reviewer can be shown', 'x'.repeat(MAX_DIFF_CHARACTERS + 1), [file()]],
  ])('refuses one more than %s', (cause, text, files) => {
    expect(checkDiffSize({ text, files }, limits).refusal).toMatchObject({
      code: 'diff_too_large',
      message: expect.stringContaining(cause),
    });
  });
});
