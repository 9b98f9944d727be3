import { changed } from '../test/changed-file';
import { checkLostBytes } from './lost-bytes';

it('refuses when there is no file', () => {
  expect(checkLostBytes([]).refusal).toEqual({
    code: 'out_of_scope',
    message: 'There were no files to check for lost bytes.',
  });
});

it('passes files that gain no U+FFFD', () => {
  const files = [changed('a.c', ['-Gr‹F6›e', '+Größe', '+more']), changed('b.c', ['-a \uFFFD', '+b \uFFFD'])];
  expect(checkLostBytes(files)).toEqual({ guard: 'lost_bytes', examined: { files: 2 } });
});

it('names each file that gains one', () => {
  expect(checkLostBytes([changed('a.c'), changed('b.c', ['-Gr‹F6›e', '+Gr\uFFFDe'])]).refusal).toEqual({
    code: 'out_of_scope',
    message:
      'The change replaces letters with U+FFFD, because files that are not UTF-8 were read as if they were: b.c.',
  });
});
