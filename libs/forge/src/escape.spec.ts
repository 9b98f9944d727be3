import { escapeMarkdown, blockQuote, breakReferences } from './escape';

const Z = '\u200B';

it.each([
  ['', ''],
  ['Plain words, 3 + 4.', 'Plain words, 3 + 4.'],
  ['ask @writer and @acme/team', `ask @${Z}writer and @${Z}acme/team`],
  ['Closes #12, acme/shop#13, GH-14 and !15', `Closes \\#${Z}12, acme/shop\\#${Z}13, GH${Z}-14 and !${Z}15`],
  ['fixes https://forge.example/a/b/issues/1', `fixes https:${Z}//forge.example/a/b/issues/1`],
  ['![x](//a.example/x.png) www.a.example', `!\\[x\\](//a.example/x.png) www${Z}.a.example`],
  ['<img src=x> &#64;writer <!-- andon:end -->', `&lt;img src=x&gt; &amp;\\#${Z}64;writer &lt;!-- andon:end --&gt;`],
  ['\\`a`\r\n# b\u202E', '\\\\\\`a\\` \\# b'],
  ['- a', '\\- a'],
  ['12. a', '12\\. a'],
])('shows %j as text', (text, shown) => {
  expect(escapeMarkdown(text)).toBe(shown);
});

it('cuts long text between characters', () => {
  expect(escapeMarkdown('a😀b', 2)).toBe('a…');
});

it('keeps every line of a quotation inside it', () => {
  expect(blockQuote('a\r\n\n```\rCloses #1', 100)).toBe(['> a', '> \\`\\`\\`', `> Closes \\#${Z}1`].join('\n>\n'));
});

it('leaves a title readable', () => {
  expect(breakReferences('Fix [a] for @b')).toBe(`Fix [a] for @${Z}b`);
});
