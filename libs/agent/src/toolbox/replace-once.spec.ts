import { Secrets } from '@andon/secrets';
import fc from 'fast-check';
import { Annotations } from './annotations';
import { replaceOnce } from './replace-once';
import { openSaved } from './saved-file';

const edit = (text, oldText, newText) =>
  replaceOnce(openSaved(Buffer.from(text)), { oldText, newText }, new Annotations(new Secrets([]))).content.toString();

it.each([
  ['', 'a', 'b', /not found/],
  ['aaa', 'aa', 'b', /more than once/],
  ['a\r\nb\r\na\nb\n', 'a\nb', 'c', /lines 1 and 3/],
  ['a', 'a', 'a', /nothing would change/],
])('refuses to edit %j with %j', (text, oldText, newText, message) => {
  expect(() => edit(text, oldText, newText)).toThrow(message);
});

it('inserts replacement patterns as they are', () => {
  expect(edit('a (b) c', '(b)', "$& $1 $'")).toBe("a $& $1 $' c");
});

it('leaves the endings of unchanged lines in a mixed file', () => {
  expect(edit('a\nb\r\nc\nd\r\n', 'a\nb\nc\nd', 'a\nB\nB\nc\nd')).toBe('a\nB\r\nB\r\nc\nd\r\n');
});

it('edits a file with CRLF and a byte-order mark as it edits a clean one', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'é', '\n') });
  const saved = (clean) => `\uFEFF${clean.replaceAll('\n', '\r\n')}`;
  const property = fc.property(text, text, text, text, (start, inner, end, newText) => {
    const oldText = `${inner}#${inner}`;
    const [before, after] = [oldText, newText].map((middle) => `first\n${start}${middle}${end}`);

    expect(edit(before, oldText, newText)).toBe(after);
    expect(edit(saved(before), oldText, newText)).toBe(saved(after));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
