import { changed } from '../test/changed-file';
import { checkEmptyDiff } from './empty-diff';

const files = [changed('a')];

describe('the empty-diff guard', () => {
  it('refuses a diff without files', () => {
    expect(checkEmptyDiff([], 'new', [])).toMatchObject({
      examined: { files: 0 },
      refusal: { code: 'empty_diff', message: expect.stringContaining('no change') },
    });
  });

  it('refuses any tree that was handed in before', () => {
    expect(checkEmptyDiff(files, 'first', ['first', 'second']).refusal?.message).toContain('the same change');
  });

  it('passes a new tree', () => {
    expect(checkEmptyDiff(files, 'new', ['first'])).toEqual({
      guard: 'empty_diff',
      examined: { files: 1, earlierChanges: 1 },
    });
  });
});
