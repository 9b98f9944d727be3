import { packageRoot } from '@andon/home';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSet } from './load-set';
import { writeFiles } from './scratch-repository';

const root = mkdtempSync(join(tmpdir(), 'andon-sets-'));
afterAll(() => rmSync(root, { recursive: true }));

async function load(files) {
  const folder = mkdtempSync(join(root, 'set-'));
  mkdirSync(join(folder, 'cases'));
  await writeFiles(folder, { 'base.yaml': 'files: { a.txt: a }', ...files });
  return loadSet(join(folder, 'cases'));
}

const HEAD = 'repository: { files: ../base.yaml }\nticket: Do it.\n';
const REVIEW = `kind: review\n${HEAD}change: { a.txt: "a\\nb\\nb\\nc\\n" }\n`;

test('an empty set is refused', async () => {
  expect(await load({})).toMatchObject({ problems: [{ message: expect.stringMatching(/no case/) }] });
});

test.each([
  ['a fix that no hidden test judges', `kind: ticket\n${HEAD}`, 1, /needs `hidden`/],
  [
    'a hidden test outside the repository',
    `kind: ticket\n${HEAD}hidden: { commands: [a], files: { ../x: y } }`,
    4,
    /inside the repository/,
  ],
  ['hidden tests that are not there', `kind: ticket\n${HEAD}hidden: { commands: [a], files: gone }`, 4, /ENOENT/],
  ['a defect with no one place', `${REVIEW}plant: { file: a.txt, clean: b, planted: x }`, 5, /exactly once/],
  ['a review with no defect', REVIEW, 1, /needs `change` and `plant`/],
  ['a misspelt key', `${REVIEW}plnat: {}`, 5, /plant/],
])('%s is refused with its line', async (_, text, line, cause) => {
  expect(await load({ 'cases/a.yaml': text })).toMatchObject({
    problems: [{ line, message: expect.stringMatching(cause) }],
  });
});

test('a hidden file that is not text is refused', async () => {
  const set = await load({
    'cases/a.yaml': `kind: ticket\n${HEAD}hidden: { commands: [a], files: tests }`,
    'cases/tests/logo.png': Buffer.from([0x89, 0xff]),
  });
  expect(set).toMatchObject({ problems: [{ line: 4, message: expect.stringMatching(/^logo\.png .*not UTF-8/) }] });
});

test('the planted lines are where the defect stands', async () => {
  const set = await load({ 'cases/a.yaml': `${REVIEW}plant: { file: a.txt, clean: "c\\n", planted: "x\\ny\\n" }` });
  expect(set.value.cases).toMatchObject([
    { defect: { 'a.txt': 'a\nb\nb\nx\ny\n' }, planted: [{ file: 'a.txt', from: 4, to: 5 }] },
  ]);
});

test('a case saved with CRLF and a byte-order mark is the same case', async () => {
  const read = (path) => readFileSync(join(packageRoot, 'library/evals', path), 'utf8');
  const files = {
    'cases/a.yaml': read('reviewer/go-typed-nil-error.yaml'),
    'repositories/relay.yaml': read('repositories/relay.yaml'),
  };
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  const { cases } = (await load(files)).value;
  expect((await load(Object.fromEntries(saved))).value.cases).toEqual(cases);
});
