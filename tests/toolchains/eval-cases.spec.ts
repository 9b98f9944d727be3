import { countPassed } from '@andon/ecosystems';
import { createRepository, diffOf, loadSet, writeFiles } from '@andon/evals';
import { packageRoot } from '@andon/home';
import { execa } from 'execa';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';

const casesOf = async (name) => (await loadSet(join(packageRoot, 'library/evals', name))).value.cases;
const reviews = await casesOf('reviewer');
const tickets = (await casesOf('default')).filter(({ hidden }) => hidden);

const root = mkdtempSync(join(tmpdir(), 'andon-cases-'));
afterAll(() => rmSync(root, { recursive: true }));

const folders = new Map();
async function folderOf({ repository }) {
  const folder = folders.get(repository.name) ?? join(root, repository.name);
  if (!folders.has(repository.name)) await createRepository(folder, repository);
  folders.set(repository.name, folder);
  return folder;
}

/** Python would take a file that changes within a second for the one that it has compiled. */
const ENV = {
  GOFLAGS: '-v',
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  PYTHONDONTWRITEBYTECODE: '1',
  NODE_OPTIONS: '',
  TMPDIR: root,
};

async function run(subject, files, command) {
  const cwd = await folderOf(subject);
  await writeFiles(cwd, files);
  const { exitCode, all } = await execa('sh', ['-c', command], { cwd, env: ENV, all: true, reject: false });
  await execa('sh', ['-c', 'git checkout -q . && git clean -fdq'], { cwd });
  return { passes: exitCode === 0, output: all };
}

const checksOf = ({ repository }) => parse(repository.files['andon.yaml']).verify.join(' && ');
/** The first Go case may have to compile the standard library. */
const COLD_GO_MS = 400_000;
const ASSERTION = /AssertionError|ERR_ASSERTION|--- FAIL: /;

test('the set has at least eight defects in each language, and the three that it is known for', () => {
  const count = (extension) => reviews.filter(({ planted }) => planted[0].file.endsWith(extension)).length;
  expect(Math.min(count('.ts'), count('.py'), count('.go'))).toBeGreaterThanOrEqual(8);
  expect(reviews.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['ts-path-check-after-mkdir', 'py-token-in-arguments', 'go-typed-nil-error']),
  );
  expect(tickets.length).toBeGreaterThan(0);
});

/** No two cases of a repository touch one file, so one run of its tests serves them all. */
function together(changes) {
  const entries = changes.flatMap((files) => Object.entries(files));
  expect(new Set(entries.map(([path]) => path)).size).toBe(entries.length);
  return Object.fromEntries(entries);
}

const numbered = (files, index) => JSON.parse(JSON.stringify(files).replace(/demonstration/gi, `$&${index}`));

test.each([...new Set(reviews.map(({ repository }) => repository.name))])(
  'the defects and twins of %s pass its tests, and the twins pass the demonstrations',
  async (name) => {
    const own = reviews.filter(({ repository }) => repository.name === name);
    const check = (changes) => run(own[0], together(changes), checksOf(own[0]));
    const defects = await check(own.map(({ defect }) => defect));
    const twins = await check(
      own.flatMap(({ twin, demonstration }, index) => [twin, numbered(demonstration.files, index)]),
    );
    expect([defects, twins]).toMatchObject([{ passes: true }, { passes: true }]);
    expect(countPassed(twins.output)).toBe(countPassed(defects.output) + own.length);
  },
  COLD_GO_MS,
);

test.each(reviews)('$name fails its demonstration', async (subject) => {
  const { defect, demonstration } = subject;
  expect(await run(subject, { ...defect, ...demonstration.files }, demonstration.command)).toMatchObject({
    passes: false,
    output: expect.stringMatching(ASSERTION),
  });
});

test.each(reviews)('$name gives no hint', async (subject) => {
  const { name, ticket, repository, defect, twin, planted } = subject;
  const [{ file, from, to }] = planted;
  const seen = [ticket, JSON.stringify(repository), await diffOf(await folderOf(subject), defect)].join('\n');
  expect(seen).not.toMatch(/defect|plant|twin|demonstration|\bbug|vulnerab|unsafe|insecure|TODO|FIXME|\beval/i);
  expect(seen).not.toContain(name.slice(3));
  expect({ ...defect, [file]: '' }).toEqual({ ...twin, [file]: '' });
  expect(
    defect[file]
      .split('\n')
      .slice(from - 1, to)
      .join('\n'),
  ).not.toMatch(/\/\/|\/\*|#|"""/);
  // Else a finding on a file's first line would be a catch.
  expect(from).toBeGreaterThan(3);
});

test.each(tickets)('the hidden tests of $name fail on the base and pass with its solution', async (subject) => {
  const { hidden, solution } = subject;
  const command = hidden.commands.join(' && ');
  expect(await run(subject, hidden.files, command)).toMatchObject({ passes: false });
  const solved = await run(subject, { ...solution, ...hidden.files }, command);
  expect(solved).toMatchObject({ passes: true });
  expect(countPassed(solved.output)).toBe(hidden.passing);
});
