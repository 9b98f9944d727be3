import { removeHiddenText } from './hidden-text';

const untouched = (text: string) => ({ text, comments: 0, characters: 0 });

describe('removing hidden text', () => {
  it('finds nothing in an empty ticket', () => {
    expect(removeHiddenText('')).toEqual(untouched(''));
  });

  it.each([
    ['a<!-- one\nline more -->b<!---->c', 'a b c', 2],
    ['a\n<!-- never\nends', 'a\n ', 1],
    ['<!<!-- x -->-- y -->', '<! -- y -->', 1],
  ])('takes the comments out of %j', (ticket, text, comments) => {
    expect(removeHiddenText(ticket)).toEqual({ text, comments, characters: 0 });
  });

  it('finds a comment that an invisible character splits', () => {
    expect(removeHiddenText('<!\u200B-- x -->')).toEqual({ text: ' ', comments: 1, characters: 1 });
  });

  it.each([
    'Write `<!-- x -->` there.',
    '```html\n<!-- x -->\n```\n',
    'See:\r\n```\r\n<!-- x -->\r\n```\r\n',
    '~~~\n<!-- x -->\n~~~',
    '1. Open\n   ```\n   <!-- x -->\n   ```',
    '```\nnever closed\n<!-- x -->',
    '````\n```\n<!-- x -->\n````',
    '```\n~~~\n<!-- x -->\n```',
    '```\n```js\n<!-- x -->\n```',
  ])('keeps the comment that a reader sees as code in %j', (ticket) => {
    expect(removeHiddenText(ticket)).toEqual(untouched(ticket));
  });

  it.each([
    '```\na\n```\n%',
    '```\n```\n%',
    '```\r\na\r\n``` \t\r\n%',
    '```\na\n  ```\n%',
    ' ```\na\n```\n%',
    '```\na\n`````\n%',
    '```\n```js\n```\n%',
    '~~~\n```\n~~~\n%',
    '``\n%',
    'a ```\n%',
    'a\u2028```\n%',
    '    ```\n%',
    '```a```\n%',
    '`a` % `b`',
    '\\` % `',
    '`` % `',
    '` % ``',
    '`\n%\n`',
  ])('removes a comment at the %% of %j, which is not in code', (shape) => {
    expect(removeHiddenText(shape.replace('%', '<!-- x -->')).text).toBe(shape.replace('%', ' '));
  });

  it.each([
    ['a\u200Bb\u202Ec\u{E0041}\u001B\u0000', 'abc', 5],
    ['a\u200Db\uFE0F', 'ab', 2],
    ['👍\u200D\u200D\u200D', '👍\u200D', 2],
    ['❤\uFE0F\uFE0F\uFE01\u200D', '❤\uFE0F', 3],
    ['ی\u200C\u200C', 'ی\u200C', 1],
  ])('takes the invisible characters out of %j', (ticket, text, characters) => {
    expect(removeHiddenText(ticket)).toEqual({ text, comments: 0, characters });
  });

  it.each(['a\tb\r\nc', '👩🏽\u200D💻', '❤\uFE0F\u200D🔥', '👩\u200D👧', 'می\u200Cخواهم', 'क्\u200Dष', 'né 日本'])(
    'keeps %j whole',
    (ticket) => {
      expect(removeHiddenText(ticket)).toEqual(untouched(ticket));
    },
  );
});
