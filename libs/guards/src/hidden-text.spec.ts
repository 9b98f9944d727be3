import { joinCleaned, removeHiddenText, removeInvisibleCharacters } from './hidden-text';

const untouched = (text: string) => ({ text, comments: 0, characters: 0 });

describe('removing hidden text', () => {
  it('finds nothing in an empty ticket', () => {
    expect(removeHiddenText('')).toEqual(untouched(''));
  });

  it.each([
    ['a<!-- one\nline more -->b<!---->c', 'a b c', 2],
    ['a\n<!-- never\nends', 'a\n ', 1],
    ['<!<!-- x -->-- y -->', '<! -- y -->', 1],
    ['<!-- a --><!-- b --> c', '   c', 2],
    ['<!-- a\n\nb --> c', '  c', 1],
    ['> <!-- a\n\nb --> c', '>  ', 1],
    ['<div><!-- a\n\n`b` <!-- c --> d', '<div>  d', 1],
    ['<iframe>a<!-- b --><iframe>c</iframe>d</iframe>e', ' e', 1],
    ['[a]: x\n[A]: y\n\n[a]', '[a]: x\n \n\n[a]', 1],
    ['[^a]: one two\nthree\n[^B]: four five\n\nSee[^b].', ' \n \n[^B]: four five\n\nSee[^b].', 2],
    ['a|b\n-|-\nc|d|e f|\r\ng|h', 'a|b\n-|-\nc|d \r\ng|h', 1],
  ])('takes the comments out of %j', (ticket, text, comments) => {
    expect(removeHiddenText(ticket)).toEqual({ text, comments, characters: 0 });
  });

  it('keeps what an invisible character stops from being a comment', () => {
    expect(removeHiddenText('<!\u200B-- x -->')).toEqual({ text: '<!-- x -->', comments: 0, characters: 1 });
  });

  it('finds a comment after what an invisible character stops from being a fence', () => {
    expect(removeHiddenText('\0```\n<!-- x -->')).toEqual({ text: '```\n ', comments: 1, characters: 1 });
  });

  it.each([
    ['a\n\n%\n\nb', '[//]: # (x)'],
    ['a\r\n\r\n%\r\nb', '[comment]: <> (x\r\ny)'],
    ['%\n\n`[a]`', '[a]: https://example.com "x"'],
    ['%', '[a]: javascript:x'],
    ['%\n', '> - [a]: x'],
    ['a\n\n%', '[^note]: x'],
    ['a\n%', '[^note]: x y'],
    ['> %', '[^note]: x y'],
    ['%\n```\na[^note]\n```', '[^note]: x y'],
    [`${'>'.repeat(120)}%`, '<title>x</title>'],
    ['a % b', '<?x y ?>'],
    ['a % b', '<![CDATA[ x ]]>'],
    ['a % b', '<!x y>'],
    ['a % b', '<!-->'],
    ['<div>%b', '<!x\n\n'],
    ['a % b', '<!-- <b> -->'],
    ['> a %\n> b', '<?x\n> y ?>'],
    ['> %\n> b', '<?x\n> y ?>'],
    ['- a\n\t  b % c', '<!-- x\n\t  y -->'],
    ['a\n%\nb', '<IFRAME src=a>\n\n*x*\n\n</iframe >'],
    ['<div>%', '<object>x</object '],
    ['%\n\na [//]', '[//]: # (x)'],
    ['%\n\n[a]', '[a]: <> (x)'],
    ['> ```js%\r\n> a', ' x y'],
    ['~~~  ~js%\n~~~', '\tx'],
    ...'noscript iframe object title noembed noframes'
      .split(' ')
      .map((name) => ['a\n\n%\n\nb', `<${name}>\nx\n</${name}>`]),
  ])('removes from %j the hidden %j', (shape, hidden) => {
    const ticket = shape.replace('%', hidden);
    expect(removeHiddenText(ticket)).toEqual({ text: shape.replace('%', ' '), comments: 1, characters: 0 });
  });

  it.each([
    'A cell that starts with <!-- is left out. Keep negative rows.',
    'It starts with <!--\n\nand ends with --> there.',
    'Escaped: \\<!-- x --> and &lt;!-- y --&gt;',
    'Write ``a ` <!-- x -->`` there.',
    'Write `a\n b <!-- x -->` there.',
    'a\n\n    <!-- x -->\n\n\t[a]: b',
    '````md\n```html\n<!-- x -->\n```\n<!-- y -->\n````\nKeep this.',
    '- a\n  - b\n\n    ```\n    <!-- x -->\n    ```',
    '> ~~~\n> <!-- x -->\n> [a]: b\n> ~~~',
    '| a | b |\n|---|---|\n| <!-- | opens |\n| --> | closes |\n| `<!-- x -->` \\| c | |\n| d |',
    '> a | b\n> -|-\n> c | d',
    'a | b\n-|-\nc | d | |',
    '[a]: https://example.com "x"\n[b]: c.png\n\nSee [it][A] and ![b].',
    'a\n[b]: c',
    'See[^one].\n\n[^one]: x y',
    'a [^b]: c\n[^d] e',
    'Return List<String>, Map<K, V> or <your name> if a < b and c > d.',
    'The <script> tag and the <div hidden> element stay, and so does this.',
    'Typing <script>alert(1)</script> runs it.',
    'Give it <title>Shop</title>.',
    '<script>a</script>\n\n<p hidden>b</p><p style="display:none">c</p></title>\n\n<iframe>d',
    '``` js \na b\n```',
    '[a]: #b\n[c]: d#\n\n[a] [c]',
    'Pages lack <!DOCTYPE html> and </p>.',
    '<details><summary>Log</summary>\n\nx\n\n</details>',
    '<p title="<!-- display:none" style="color: red">x</p> y',
  ])('keeps all of %j', (ticket) => {
    expect(removeHiddenText(ticket)).toEqual(untouched(ticket));
  });

  it('counts what was removed from all the parts of a text', () => {
    const parts = ['<!-- a', 'b\u200B<!-- c -->'].map(removeHiddenText);
    expect(joinCleaned(parts)).toEqual({ text: ' \n\nb ', comments: 2, characters: 1 });
  });

  it('takes only characters out of text that is shown as typed', () => {
    expect(removeInvisibleCharacters('<!-- x\u200B -->')).toEqual({ text: '<!-- x -->', comments: 0, characters: 1 });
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
    '`<!-- x -->` %',
    '# a % #',
    'a \\| %',
    'a|b\n-|-\nc\\|%|d',
    'a | b | %',
    '```\na <!-- x -->\n```\na %',
    'a|b\n-|-\n\\| %|d',
    'a %\n===',
    '[a % b](c)',
    '😀 a\r  b %  \r\n c',
    'a\0 %',
    '- ```\n%',
    '> ```\n\n%',
    '<div>\n`%`\n</div>',
    '<textarea>\n%',
    '<div\n\na %',
    'a <title> %',
    '| `a | % | b` |\n|-|-|-|',
    'a|b\n-|-\n`<!-- x -->`|c \\| d \\| %\n\ne | f %',
    `${'> '.repeat(120)}%`,
    `${'- '.repeat(120)}%`,
  ])('removes a comment at the %% of %j, which is not in code', (shape) => {
    const { text } = removeHiddenText(shape.replaceAll('%', '<!-- x -->'));
    expect(text).toBe(shape.replaceAll('%', ' ').replace('\0', ''));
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
