import { encode } from '@andon/git';
import { Secrets } from '@andon/secrets';
import fc from 'fast-check';
import { openWorkspace, sh, toolboxOn } from '../../test/workspace';
import { Annotations } from './annotations';
import { replaceAll } from './replace-all';
import { replaceOnce } from './replace-once';
import { openSaved } from './saved-file';

const [ONE, TWO] = ['the-first-password', 'the-second-password'];
const REDACTED = '[secret removed]';
const WIDE = ['UTF-16LE', 'UTF-16BE', 'UTF-32LE', 'UTF-32BE'];
const annotations = () => new Annotations(new Secrets([ONE, TWO]));
const latin1 = (text) => Buffer.from(text, 'latin1');
const asShown = (bytes) => annotations().clear(bytes.toString());
const rewrite = (bytes, text) => replaceAll(openSaved(Buffer.from(bytes)), { text }, annotations()).content;
const edit = (bytes, oldText, newText) =>
  replaceOnce(openSaved(Buffer.from(bytes)), { oldText, newText }, annotations()).content;

describe('a file that is written back', () => {
  it.each([
    ['', 'a\r\nb', 'a\r\nb'],
    ['\uFEFFa\r\nb\r\n', 'a\nB\nc\n', '\uFEFFa\r\nB\r\nc\r\n'],
    ['\uFEFFa\r\nb\r\n', '\uFEFFa\r\nB\nc\r\n', '\uFEFFa\r\nB\r\nc\r\n'],
    ['}\n}\r\nx\n}\r\n}\n', '}\n}\nX\n}\n}\n', '}\n}\r\nX\n}\r\n}\n'],
    ['a\rb\r', 'a\nB\n', 'a\rB\r'],
    ['a\rb\nc\n', 'a\rb\nC\n', 'a\rb\nC\n'],
    ['a\r\nb', 'A\nb\n', 'A\r\nb'],
    ['a\r\nb', 'a\nb\nc\n', 'a\r\nb\r\nc\r\n'],
    ['a\nb\n', 'A\nb', 'A\nb\n'],
    ['a\nb\n', 'a\r\nb\r\n', 'a\r\nb\r\n'],
    ['a\nb\n', '', ''],
    ['one = "\0"\n', 'two = "␀"\n', 'two = "\0"\n'],
    [`a = 1\nurl = ${ONE}\n`, `a = 2\nurl = ${REDACTED}\n`, `a = 2\nurl = ${ONE}\n`],
    [`var a = "${ONE}"\n`, `const a = '${REDACTED}';\n`, `const a = '${ONE}';\n`],
    [`a = ${ONE}\nb = ${TWO}\n`, `  b = ${REDACTED}\n  a = ${REDACTED}\n`, `  b = ${TWO}\n  a = ${ONE}\n`],
    [`a = ${ONE}\nb = "${REDACTED}"\n`, `a = ${REDACTED}\nc = "${REDACTED}"\n`, `a = ${ONE}\nc = "${REDACTED}"\n`],
    [`a = ${ONE}\n`, 'a = process.env.A\n', 'a = process.env.A\n'],
    ['a\n', `a\n${REDACTED} \uFFFD\n`, `a\n${REDACTED} \uFFFD\n`],
  ])('turns %j and %j into %j', (saved, text, expected) => {
    expect(rewrite(saved, text).toString()).toBe(expected);
  });

  it.each([
    [`a = ${ONE}\n`, `a = ${REDACTED}\nb = ${REDACTED}\n`],
    [`f(${ONE}, ${TWO})\n`, `f(${REDACTED})\n`],
    [`f(${ONE}, ${TWO})\n`, `g(${REDACTED}, ${REDACTED});\n`],
    [`${ONE}\n${TWO}\n`, `${REDACTED}\n`],
    [`a:\n${ONE}\nb:\n${TWO}\n`, `b:\n${REDACTED}\na:\n${REDACTED}\n`],
  ])('is refused where it is unclear which secret is meant: %j, %j', (saved, text) => {
    expect(() => rewrite(saved, text)).toThrow(/^Nothing was written.*edit_file/);
  });

  it('edits beside and across marks, and never half of one', () => {
    const saved = `f(${ONE}, ${TWO})\n`;
    expect(edit(saved, `${REDACTED}, ${REDACTED}`, `${REDACTED}, 1, ${REDACTED}`).toString()).toBe(
      `f(${ONE}, 1, ${TWO})\n`,
    );
    expect(() => edit(saved, 'removed])', 'x)')).toThrow(/inside \[secret removed\]/);
    expect(() => edit(saved, ONE.slice(0, 9), 'x')).toThrow(/not found/);
  });

  it('keeps every byte of the lines that stay, whatever they are', () => {
    const line = fc.string({ unit: fc.constantFrom('a', ' ', '\\', '\xe9', '\xc3', '\xa9', '\x95', ONE) });
    const lines = fc.array(fc.tuple(line, fc.constantFrom('\n', '\r\n')), { maxLength: 8 });
    const property = fc.property(lines, lines, (...parts) => {
      const [start, end] = parts.map((part) => part.flat().join(''));
      const [before, after] = ['#1', '#2'].map((middle) => latin1(`${start}${middle}\n${end}`));
      expect(rewrite(before, asShown(after).replaceAll('\r\n', '\n'))).toEqual(after);
      expect(edit(before, '#1', '#2')).toEqual(after);
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it('keeps secrets and line endings when thousands of lines change', () => {
    const lines = (word) => Array.from({ length: 3000 }, (_, index) => `${word} ${index}\n`).join('');
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    const content = rewrite(
      crlf(`a ${ONE}\n${lines('old')}b ${TWO}\n`),
      `a ${REDACTED}\n${lines('new')}b ${REDACTED}\n`,
    );
    expect(content.toString()).toBe(crlf(`a ${ONE}\n${lines('new')}b ${TWO}\n`));
  });
});

describe('a file of unknown encoding', () => {
  const saved = latin1('size = 1 // Gr\xf6\xdfe\n');

  it('takes ASCII edits, also on a line with other bytes', () => {
    expect(rewrite(saved, asShown(saved).replace('1', '2'))).toEqual(latin1('size = 2 // Gr\xf6\xdfe\n'));
    expect(edit(saved, ' // Gr\uFFFD\uFFFDe', '')).toEqual(latin1('size = 1\n'));
  });

  it.each([
    ['a guess at its letters', () => rewrite(saved, 'size = 1 // Größe\n')],
    ['a new letter', () => edit(saved, 'size', 'größe')],
    ['a new U+FFFD', () => edit(saved, 'size', '\uFFFD')],
    ['a search for its letters', () => edit(saved, 'Größe', 'size')],
    ['the second byte of a character', () => edit(encode('// 表\n', 'Shift_JIS'), '\\', '/')],
  ])('names the cause when it refuses %s', (_, change) => {
    expect(change).toThrow(/not UTF-8 and has no byte-order mark/);
  });

  it.each([
    [encode('a = 1\n', 'UTF-16LE'), /without a byte-order mark/],
    [Buffer.concat([encode('\uFEFFa = 1\n', 'UTF-16LE'), latin1('x')]), /not valid UTF-16LE/],
  ])('is left alone when it may be UTF-16: %#', (bytes, cause) => {
    expect(() => rewrite(bytes, 'a = 2\n')).toThrow(cause);
  });
});

describe('through the tools', () => {
  const LONG = Array.from({ length: 2500 }, (_, index) => `line ${index}\n`).join('');
  let workspace, toolbox;
  beforeAll(async () => {
    workspace = await openWorkspace({
      ...Object.fromEntries(WIDE.map((name) => [`${name}.txt`, encode('\uFEFF$größe = 1\r\nexit\r\n', name)])),
      '.gitattributes': '*.rc working-tree-encoding=UTF-16LE-BOM\n*.jp working-tree-encoding=Shift_JIS\n',
      'db.js': `a = 1\nurl = "${ONE}"\n`,
      'latin.c': latin1('// Gr\xf6\xdfe\n'),
      'nul.txt': 'a line with one \0 in it\nexit\n',
      'long.txt': LONG,
      'wide.txt': `${'x'.repeat(290)}${ONE}${'x'.repeat(1685)}${TWO}é tail\n`,
    });
  });
  beforeEach(() => void (toolbox = toolboxOn(workspace, { annotations: annotations() })));
  afterAll(() => workspace.close());

  const text = async (tool, input) => (await toolbox.call(tool, input)).content;
  const bytesOf = async (path) => Buffer.from(await sh(workspace, `base64 ${path}`), 'base64');
  const unnumbered = (shown) => shown.replace(/^\d+\t/gm, '');

  it('searches UTF-16, UTF-32 and text with a NUL, in order', async () => {
    const wide = WIDE.toSorted().map((name) => `${name}.txt:2:exit`);
    expect((await text('search', { pattern: '^exit$' })).split('\n')).toEqual([...wide, 'nul.txt:2:exit']);
    expect(await text('search', { pattern: '^\\$größe', path: '*16BE*' })).toBe('UTF-16BE.txt:1:$größe = 1');
    expect(await text('read_file', { path: 'nul.txt' })).toBe('1\ta line with one ␀ in it\n2\texit');
  });

  it.each(WIDE)('reads, edits and rewrites %s', async (name) => {
    const path = `${name}.txt`;
    expect(await text('read_file', { path })).toBe('1\t$größe = 1\n2\texit');
    await text('edit_file', { path, oldText: 'größe = 1\nexit', newText: 'größe = 2\nexit' });
    expect(await bytesOf(path)).toEqual(encode('\uFEFF$größe = 2\r\nexit\r\n', name));
    await text('write_file', { path, content: '$größe = 3 😀\nexit\n' });
    expect(await bytesOf(path)).toEqual(encode('\uFEFF$größe = 3 😀\r\nexit\r\n', name));
  });

  it('fails with the cause where UTF-16 cannot be read for want of iconv', async () => {
    const programs = 'base64 cat cut git grep head mktemp realpath rm sh stat tail tr xargs';
    const hide = `p=$(mktemp -d); ln -s $(which ${programs}) "$p"; PATH=$p; exec "$@"`;
    const exec = (command) => workspace.exec({ ...command, argv: ['sh', '-c', hide, 'sh', ...command.argv] });
    const bare = toolboxOn({ exec });
    const failure = { isError: true, content: expect.stringContaining('has no iconv program') };
    expect(await bare.call('read_file', { path: 'UTF-16LE.txt' })).toEqual(failure);
    expect(await bare.call('search', { pattern: 'exit' })).toEqual(failure);
    expect(await bare.call('read_file', { path: 'nul.txt' })).toMatchObject({ isError: false });
  });

  it("shows a UTF-16 file's text in the history", async () => {
    expect(await text('history', { commit: 'HEAD', path: 'UTF-16LE.txt' })).toContain('+$größe = 1');
  });

  it('saves a file in the encoding that the attributes give it', async () => {
    for (const path of ['a.rc', 'a.jp']) await text('write_file', { path, content: '表\n' });
    expect(await bytesOf('a.rc')).toEqual(encode('\uFEFF表\n', 'UTF-16LE'));
    expect(await bytesOf('a.jp')).toEqual(encode('表\n', 'Shift_JIS'));
    expect(await text('read_file', { path: 'a.jp' })).toBe('1\t表');
    expect(await text('write_file', { path: 'a.jp', content: '😀\n' })).toMatch(/Shift_JIS, which lacks/);
    expect((await workspace.snapshot('Add')).diff.text).toMatch(/a\.jp[^]*\+表[^]*a\.rc[^]*\+表/);
  });

  it('keeps a secret in a file that is read and written back', async () => {
    const content = unnumbered(await text('read_file', { path: 'db.js' })).replace('a = 1', 'a = 2');
    expect(content).toContain(REDACTED);
    await text('write_file', { path: 'db.js', content });
    expect(await sh(workspace, 'cat db.js')).toBe(`a = 2\nurl = "${ONE}"\n`);
  });

  it('shows no part of a secret that lies across a cut', async () => {
    const parts = [
      await text('read_file', { path: 'wide.txt' }),
      await text('read_file', { path: 'wide.txt', startColumn: 2001 }),
      await text('search', { pattern: 'tail' }),
      await text('run_command', { command: `yes ${ONE} | head -n 3001` }),
    ];
    expect(parts.join()).not.toMatch(/the-|password/);
    expect(parts[1]).toBe('1\té tail');
  });

  it.each([
    ['a secret mark', 'read_file', { path: 'db.js' }, unnumbered],
    ['U+FFFD', 'read_file', { path: 'latin.c' }, unnumbered],
    ['the sign for NUL', 'read_file', { path: 'nul.txt' }, unnumbered],
    ['line numbers', 'read_file', { path: '.gitattributes' }, String],
    ['a note on the rest', 'read_file', { path: 'long.txt' }, unnumbered],
    ['a cut line', 'read_file', { path: 'wide.txt' }, unnumbered],
    ['an exit code', 'run_command', { command: 'echo a' }, String],
    ['a gap in output', 'run_command', { command: 'seq 20000' }, (shown) => shown.replace(/(\n\[[^\n]*){2}$/, '')],
  ])('lets no tool copy %s into a file', async (_, tool, input, copy) => {
    const content = copy(await text(tool, input));
    const results = [
      await text('write_file', { path: 'copy.txt', content }),
      await text('edit_file', { path: 'long.txt', oldText: 'line 2499', newText: content }),
      await text('run_command', { command: `cat > copy.txt <<'END'\n${content}\nEND` }),
    ];
    expect(results).toEqual(Array(3).fill(expect.stringMatching(/^Nothing was done/)));
    expect(await sh(workspace, 'git status --short copy.txt long.txt')).toBe('');
  });

  it("lets no mark be copied from a ticket, a plan or a check's output, which were cleared when stored", async () => {
    const shown = annotations();
    shown.clearPrompt(`Connect with the password ${REDACTED}.`);
    const result = await toolboxOn(workspace, { annotations: shown }).call('write_file', {
      path: 'new.js',
      content: `url = "${REDACTED}"\n`,
    });
    expect(result).toEqual({ isError: true, content: expect.stringContaining("Andon's mark for a credential") });
  });

  it('does not take the part that was read for the whole file, until the rest is read', async () => {
    const write = {
      path: 'long.txt',
      content: unnumbered(await text('read_file', { path: 'long.txt' })).replace(/\[.*$/, ''),
    };
    expect(await text('write_file', write)).toMatch(/up to line 2000.*drop the rest/);
    await text('read_file', { path: 'long.txt', startLine: 2001 });
    expect(await text('write_file', write)).toMatch(/^Wrote/);
  });

  it("takes a mark's words from an agent that was shown no mark, and a table's own numbers", async () => {
    const content = `${REDACTED} \uFFFD [Exit code 0.]\n`;
    await text('write_file', { path: 'honest.txt', content });
    const listing = await text('read_file', { path: 'honest.txt' });
    await text('write_file', { path: 'honest.tsv', content: listing });
    expect(await sh(workspace, 'cat honest.txt honest.tsv')).toBe(content + listing);
  });
});
