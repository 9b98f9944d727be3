import { openWorkspace, sh, toolboxOn } from '../../test/workspace';
import { MAX_RESULT_BYTES } from './define';

const numbered = (count, text) => Array.from({ length: count }, (_, index) => `${text}${index + 1}`);
const LONG = numbered(3000, 'é a line that is long enough to fill a result ');
const MANY = numbered(400, `many/${'n'.repeat(100)}`);

let workspace, toolbox;
beforeAll(async () => {
  workspace = await openWorkspace({
    '.gitignore': 'vendor/\n',
    'clean.txt': 'first é\n\nlast a.b\n',
    'saved.txt': '\uFEFFfirst é\r\n\r\nlast a.b',
    'latin.txt': Buffer.from('caf\xe9 open\n', 'latin1'),
    'empty.txt': '',
    'image.bin': Buffer.from('first\0'),
    'long.txt': LONG.join('\n'),
    'wide.txt': `${'é'.repeat(20_000)}END\nnext\n`,
    'src/a.js': 'a\n',
    'src/deep/b.ts': 'b\n',
    'src/gone.js': 'gone\n',
    'vendor/tracked.js': 'library\n',
    ...Object.fromEntries(MANY.map((path) => [path, 'item\n'])),
  });
  await sh(workspace, 'rm src/gone.js; echo new > src/new.js; echo library > vendor/installed.js');
  toolbox = toolboxOn(workspace);
});
afterAll(() => workspace.close());

const text = async (tool, input) => (await toolbox.call(tool, input)).content;

/** Follows the note at the end of each result, and gives all the other lines. */
async function readOn(tool, input, field) {
  const content = await text(tool, input);
  expect(Buffer.byteLength(content)).toBeLessThan(MAX_RESULT_BYTES + 200);
  const next = new RegExp(`${field} (\\d+)\\.\\]$`).exec(content);
  const lines = content.split('\n');
  return next ? [...lines.slice(0, -1), ...(await readOn(tool, { ...input, [field]: Number(next[1]) }, field))] : lines;
}

describe('read_file', () => {
  it.each(['clean.txt', 'saved.txt', '/workspace/clean.txt'])('numbers the lines of %s alike', async (path) => {
    expect(await text('read_file', { path })).toBe('1\tfirst é\n2\t\n3\tlast a.b');
  });

  it('reads a range', async () => {
    expect(await text('read_file', { path: 'long.txt', startLine: 7, endLine: 8 })).toBe(
      `7\t${LONG[6]}\n8\t${LONG[7]}\n[Lines 7 to 8 of 3000. Read on with startLine 9.]`,
    );
  });

  it('gives all of a long file to a reader who follows its notes', async () => {
    expect(await readOn('read_file', { path: 'long.txt' }, 'startLine')).toEqual(
      LONG.map((line, at) => `${at + 1}\t${line}`),
    );
  });

  it('says how to reach the end of a very long line', async () => {
    const line = { path: 'wide.txt', startLine: 1, endLine: 1 };

    expect(await text('read_file', { path: 'wide.txt' })).toMatch(
      /^1\té{1000} \[Line cut.*startColumn 2001\.\]\n2\tnext$/,
    );
    expect(await text('read_file', { ...line, startColumn: 2001 })).toContain('startColumn 31801.]');
    expect(await text('read_file', { ...line, startColumn: 31_801 })).toMatch(/^1\té{4100}END\n/);
  });

  it.each([
    [{ path: 'empty.txt' }, /is empty/],
    [{ path: 'latin.txt' }, /caf\uFFFD open/],
    [{ path: 'image.bin' }, /binary/],
    [{ path: 'missing.txt' }, /does not exist/],
    [{ path: 'src' }, /is a folder/],
    [{ path: 'clean.txt', startLine: 4 }, /ends at line 3/],
    [{ path: 'clean.txt', startLine: 2, endLine: 1 }, /must not come before/],
  ])('explains %j', async (input, pattern) => {
    expect(await text('read_file', input)).toMatch(pattern);
  });
});

describe('list_files', () => {
  it.each([
    ['src', 'src/a.js src/deep/b.ts src/new.js'],
    ['./src/', 'src/a.js src/deep/b.ts src/new.js'],
    ['src/*.js', 'src/a.js src/new.js'],
    ['*.ts', 'src/deep/b.ts'],
    ['**/{a,b}.{js,ts}', 'src/a.js src/deep/b.ts'],
    ['vendor/**', 'vendor/tracked.js'],
  ])('matches %s against the files as they are now', async (pattern, files) => {
    expect((await text('list_files', { pattern })).split('\n')).toEqual(files.split(' '));
  });

  it('lists ignored files when asked, and says so when nothing matches', async () => {
    expect(await text('list_files', { pattern: '**/installed.js' })).toMatch(/No file matches.*includeIgnored/);
    expect(await text('list_files', { pattern: '**/installed.js', includeIgnored: true })).toBe('vendor/installed.js');
  });

  it('gives a long list in parts', async () => {
    expect(await readOn('list_files', { pattern: 'many' }, 'offset')).toEqual([...MANY].sort());
  });

  it('refuses braces that would explode', async () => {
    expect(await text('list_files', { pattern: '{a,b}'.repeat(100) })).toMatch(/over 32 alternatives/);
  });
});

describe('search', () => {
  it('finds the same lines however a file was saved, and skips binary files', async () => {
    expect(await text('search', { pattern: '^first( é)?$' })).toBe('clean.txt:1:first é\nsaved.txt:1:first é');
  });

  it.each([
    [{ pattern: 'result \\d{4}$', path: 'long.txt', offset: 2000 }, /^long\.txt:3000:[^\n]*3000$/],
    [{ pattern: 'LAST A', ignoreCase: true, path: 'clean.txt' }, /^clean\.txt:3:last a\.b$/],
    [{ pattern: 'f.rst', literal: true }, /^\[No match in \d+ files/],
    [{ pattern: 'open' }, /^latin\.txt:1:caf\uFFFD open$/],
    [{ pattern: 'library' }, /^vendor\/tracked\.js:1:library$/],
    [{ pattern: 'END' }, /^wide\.txt:1:é+ \[Line cut/],
    [{ pattern: 'a', path: 'nowhere' }, /No file matches nowhere/],
  ])('searches with %j', async (input, pattern) => {
    expect(await text('search', input)).toMatch(pattern);
  });

  it.each(['(', 'a\nb'])('gives an error for the pattern %j, never "no match"', async (pattern) => {
    expect((await toolbox.call('search', { pattern })).isError).toBe(true);
  });

  it('gives many matches in parts', async () => {
    expect(await readOn('search', { pattern: '^item' }, 'offset')).toEqual(
      [...MANY].sort().map((path) => `${path}:1:item`),
    );
  });
});

describe('history', () => {
  it("lists a file's commits, and shows a long patch in parts", async () => {
    const log = await text('history', { path: 'src/a.js' });
    const patch = await readOn('history', { commit: log.split(' ')[0], path: 'wide.txt' }, 'offset');

    expect(log).toContain('Start the project');
    expect(patch).toContain('+next');
    expect(await text('history', { commit: 'HEAD' })).toMatch(/go on with offset \d+\.\]$/);
  });

  it.each(['--all', 'HEAD:.env'])('does not take %s for a commit', async (commit) => {
    expect(await text('history', { commit })).toMatch(/must be a commit hash/);
  });
});
