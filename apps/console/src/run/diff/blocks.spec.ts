import { blocksOf, filesOf, newLineOf } from './blocks';

const added = (path, lines) =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\nindex 0000000..1111111\n--- /dev/null\n` +
  `+++ b/${path}${path.includes(' ') ? '\t' : ''}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;

test('an empty patch has no files', () => {
  expect(filesOf('')).toEqual([]);
});

test('a long file is cut into blocks that hold each line once, under its own number', () => {
  const lines = Array.from({ length: 450 }, (_, index) => `line ${index + 1}`);
  const blocks = blocksOf(filesOf(added('a.js', lines))[0]);
  expect(blocks.map(({ opens }) => opens)).toEqual([true, false, false]);
  const changes = blocks.flatMap(({ hunk }) => hunk.changes);
  expect(changes.map(({ content }) => content)).toEqual(lines);
  expect(changes.map((change) => `line ${newLineOf(change)}`)).toEqual(lines);
});

test("a file's content cannot pass for another file, and a name keeps its space", () => {
  const patch = added('my notes.md', ['diff --git a/x b/x', 'a\rdiff --git a/y b/y']) + added('b.js', ['b']);
  expect(filesOf(patch).map(({ path }) => path)).toEqual(['my notes.md', 'b.js']);
});

const LINES = '@@ -1 +1 @@\n-a\n+b\n';

test.each([
  ['a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n', 'run.sh', ['plain file → executable']],
  [
    'a/my b/x.png b/my b/x.png\nindex 1..2 100644\nBinary files a/my b/x.png and b/my b/x.png differ\n',
    'my b/x.png',
    ['binary'],
  ],
  ['a/an empty one b/an empty one\nnew file mode 100644\nindex 0..e\n', 'an empty one', ['new']],
  [
    'a/up b/up\nnew file mode 120000\nindex 0..1\n--- /dev/null\n+++ b/up\n@@ -0,0 +1 @@\n+..\n',
    'up',
    ['new symbolic link'],
  ],
  [
    'a/gone b/gone\ndeleted file mode 100644\nindex 1..0\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n',
    'gone',
    ['deleted'],
  ],
  [
    `a/a b/b c\nsimilarity index 90%\nrename from a\nrename to b c\nindex 1..2 100644\n--- a/a\n+++ b/b c\t\n${LINES}`,
    'b c',
    ['renamed from a'],
  ],
  [`"a/q\\"\\n" "b/q\\"\\n"\nindex 1..2 100644\n--- "a/q\\"\\n"\n+++ "b/q\\"\\n"\n${LINES}`, 'q"\\n', []],
])('names the file of %j, and says what became of it', (section, path, remarks) => {
  expect(filesOf(`diff --git ${section}`)).toMatchObject([{ path, remarks }]);
});
