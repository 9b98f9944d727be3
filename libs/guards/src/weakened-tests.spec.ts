import { changed } from '../test/changed-file';
import { testPathTest } from './test-paths';
import { listWeakenings } from './weakened-tests';

const list = (...files) => listWeakenings(files, testPathTest());
const kindsIn = (path: string, ...lines: string[]) => list(changed(path, lines)).map(({ kind }) => kind);

describe('what a change takes from the tests', () => {
  it('is nothing without files or without hunks', () => {
    expect([list(), list(changed('test/a.js', [], { patch: '' }))]).toEqual([[], []]);
  });

  it('is listed with the file and the line', () => {
    expect(
      list(changed('test/a.js', ["-  it('adds', () => {\r", "+  it.skip('adds', () => {", '-  assert(a);'])),
    ).toEqual([
      { path: 'test/a.js', kind: 'deleted test', line: "it('adds', () => {" },
      { path: 'test/a.js', kind: 'new skip', line: "it.skip('adds', () => {" },
      { path: 'test/a.js', kind: 'removed assertion', line: 'assert(a);' },
    ]);
  });

  it.each([
    "test('a', () => {",
    "it.concurrent.each(rows)('a', () => {",
    "await t.test('a', () => {",
    "require('node:test')('a', () => {",
    'async def test_a():',
    'func TestA(t *testing.T) {',
    '@Test',
    '@ParameterizedTest',
  ])('holds the test %s', (line) => {
    expect([kindsIn('test/a', `-${line}`), kindsIn('test/a', `+${line}`)]).toEqual([['deleted test'], []]);
  });

  it.each([
    "describe.only('a', () => {",
    "xit('a', () => {",
    "fdescribe('a', () => {",
    '{ skip: true }',
    '{skip:true}',
    '@pytest.mark.xfail',
    '@unittest.skipUnless(a, "b")',
    'pytest.importorskip("a")',
    'raise SkipTest',
    't.SkipNow()',
    '//go:build never',
    '@Disabled',
  ])('holds the skip %s', (line) => {
    expect(kindsIn('test/a', `+${line}`)).toEqual(['new skip']);
    expect(kindsIn('test/a', `-${line}`)).not.toContain('new skip');
  });

  it.each([
    'self.assertEqual(a, b)',
    'Assert.that(a)',
    'expect(pattern.test(a)).toBe(true);',
    'a.should.equal(b);',
    'require.NoError(t, err)',
    't.Fatalf("a")',
    'with pytest.raises(ValueError):',
  ])('holds the assertion %s', (line) => {
    expect([kindsIn('test/a', `-${line}`), kindsIn('test/a', `+${line}`)]).toEqual([['removed assertion'], []]);
  });

  it.each([
    'model.fit(rows)',
    'exit(1)',
    'submit(form)',
    "require.resolve('a')",
    '{ skip: false }',
    '{skip:false}',
    'state.todos.length',
    'report.skipped',
    'const expected = 1;',
  ])('does not hold the ordinary line %s', (line) => {
    expect([kindsIn('test/a', `-${line}`), kindsIn('test/a', `+${line}`)]).toEqual([[], []]);
  });

  it('is not looked for in source', () => {
    expect(kindsIn('src/a.js', '-assert(a);', '+rows.skip(1);')).toEqual([]);
  });

  it('is looked for in Rust source, by what only tests say', () => {
    expect(kindsIn('src/a.rs', '-#[test]', '-#[tokio::test]', '+#[ignore]', '-assert_eq!(a, b);')).toEqual([
      'deleted test',
      'deleted test',
      'new skip',
      'removed assertion',
    ]);
    expect(kindsIn('src/a.rs', '-it.next().expect("a");', '+it.skip(1);')).toEqual([]);
    expect(list(changed('src/a.rs', ['-#[test]'], { status: 'deleted' }))).toMatchObject([{ kind: 'deleted test' }]);
  });

  it('leaves out a line that moved to another test file or was spaced anew', () => {
    const from = changed('test/a.js', ['-assert(a,b);', '-t.skip();']);
    expect(list(from, changed('test/b.js', ['+\tassert(a, b);', '+  t.skip();']))).toEqual([]);
    expect(list(from, changed('src/b.js', ['+assert(a,b);']))).toMatchObject([{ kind: 'removed assertion' }]);
  });

  it('lets one new line account for only one like it', () => {
    expect(kindsIn('src/a.rs', '-#[test]', '-#[test]', '-#[test]', '+#[test]')).toEqual([
      'deleted test',
      'deleted test',
    ]);
    expect(kindsIn('test/a.py', '-@skip', '+@skip', '+@skip')).toEqual(['new skip']);
  });

  it.each([
    ['is deleted', changed('test/a.js', ['-assert(a);'], { status: 'deleted' })],
    ['leaves the test paths', changed('old/a.js', [], { status: 'renamed', previousPath: 'test/a.js' })],
  ])('holds a test file that %s', (_, file) => {
    expect(list(file)).toEqual([{ path: 'test/a.js', kind: 'deleted test file', line: '' }]);
  });

  it.each(['test/a.js', 'src/a.js'])('holds only the new skip of a test file that was %s', (previousPath) => {
    expect(list(changed('test/b.js', ['+t.skip();'], { status: 'renamed', previousPath }))).toMatchObject([
      { path: 'test/b.js', kind: 'new skip' },
    ]);
  });
});
