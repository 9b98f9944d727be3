import { blocksOf, filesOf, newLineOf, pathOf } from './blocks';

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
  expect(filesOf(patch).map(pathOf)).toEqual(['my notes.md', 'b.js']);
});

test('a change that has no lines is still told', () => {
  const patch =
    'diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n' +
    'diff --git a/a.png b/a.png\nindex 1111111..2222222 100644\nBinary files a/a.png and b/a.png differ\n';
  expect(filesOf(patch).map((file) => [pathOf(file), file.remarks])).toEqual([
    ['run.sh', ['old mode 100644', 'new mode 100755']],
    ['a.png', ['Binary files a/a.png and b/a.png differ']],
  ]);
});
