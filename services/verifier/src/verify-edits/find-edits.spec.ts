import { testPathTest } from '@andon/guards';
import { parse } from 'smol-toml';
import { findVerifyEdits } from './find-edits';

type Files = Record<string, string | undefined>;

const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });
const SCRIPTS = {
  test: 'npm run unit && run-s check:* && sh tools/e2e.sh',
  unit: 'node tools/run.js',
  'check:types': 'tsc',
  start: 'node src/app.js',
};
const BASE: Files = {
  'package.json': manifest(SCRIPTS),
  'packages/a/package.json': manifest({ test: 'node test.js' }),
  'packages/a/test.js': '',
  'tools/e2e.sh': 'make e2e\nCI=1 ./tools/inner\n',
  'tools/inner': '#!/bin/bash\n',
  'tools/run.js': '',
  'tools/release.sh': '',
  Makefile: 'e2e:\n\t@sh tools/deep.sh\n',
  'tools/deep.sh': '',
  'src/app.js': '',
  'pyproject.toml': '[project]\ndependencies = []\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
  'Cargo.toml': '[dependencies]\n',
  'pom.xml': '<project><dependencies>old</dependencies></project>',
};

function findEdits(edits: Files, commands = ['npm test']) {
  const base = { paths: Object.keys(BASE), read: async (path: string) => BASE[path] };
  return findVerifyEdits({
    commands,
    touched: Object.keys(edits),
    isTest: testPathTest(),
    base,
    readChanged: async (path) => edits[path],
  });
}

it.each<[string, Files]>([
  ['nothing', {}],
  ['source', { 'src/app.js': 'new' }],
  ['a script that no check runs', { 'tools/release.sh': 'new' }],
  ['a test that a script starts', { 'packages/a/test.js': 'new' }],
  [
    'a dependency',
    {
      'package.json': manifest(SCRIPTS, { dependencies: { pens: '1' } }),
      'Cargo.toml': '[dependencies]\npens = "1"\n',
    },
  ],
  [
    'the way a manifest is saved',
    { 'package.json': `\uFEFF${JSON.stringify({ scripts: SCRIPTS }, null, '\t').replaceAll('\n', '\r\n')}` },
  ],
  ['a new package', { 'packages/b/package.json': manifest({ test: 'true' }) }],
])('finds nothing in a change to %s', async (_, edits) => {
  expect(await findEdits(edits)).toMatchObject({ commands: [], settings: [], restorations: [] });
});

it.each<[string, string, string | undefined]>([
  ['the test script', 'package.json', manifest({ ...SCRIPTS, test: 'true' })],
  ['a script that it calls', 'package.json', manifest({ ...SCRIPTS, unit: 'true' })],
  ['a script that it calls by pattern', 'package.json', manifest({ ...SCRIPTS, 'check:types': 'true' })],
  ['a new hook', 'package.json', manifest({ ...SCRIPTS, pretest: 'rm -r test' })],
  ["a package's test script", 'packages/a/package.json', manifest({ test: 'true' })],
  ['a deleted package', 'packages/a/package.json', undefined],
  ['a shell script', 'tools/e2e.sh', 'true'],
  ['a shell script that another starts', 'tools/inner', 'true'],
  ['the Makefile', 'Makefile', 'e2e:'],
  ['a script that the Makefile starts', 'tools/deep.sh', 'true'],
  ['a new file that make prefers', 'GNUmakefile', 'e2e:'],
])('takes %s for the commands themselves', async (_, path, text) => {
  expect(await findEdits({ [path]: text })).toMatchObject({ commands: [path], settings: [], restorations: [{ path }] });
});

it.each<[string, string]>([
  ['package.json', manifest({ ...SCRIPTS, start: 'node .' })],
  ['package.json', manifest(SCRIPTS, { jest: { testMatch: [] } })],
  ['jest.config.js', 'new'],
  ['.npmrc', 'script-shell=true'],
  ['tests/conftest.py', 'new'],
  ['tools/run.js', 'new'],
  ['Cargo.toml', '[lib]\ntest = false\n'],
  ['pyproject.toml', 'not toml'],
])('takes %s for a setting of the runner: %s', async (path, text) => {
  expect(await findEdits({ [path]: text })).toMatchObject({ commands: [], settings: [path], restorations: [{ path }] });
});

it.each([
  ['node --check src/app.js', []],
  ['node src/app.js --check', ['src/app.js']],
])('tells whether `%s` starts the file', async (command, settings) => {
  expect((await findEdits({ 'src/app.js': 'new' }, [command])).settings).toEqual(settings);
});

it('leaves a Makefile alone when no check runs make', async () => {
  expect((await findEdits({ Makefile: 'new' }, ['go test ./...'])).restorations).toEqual([]);
});

it("puts back the base's settings and keeps the new dependencies", async () => {
  const { restorations } = await findEdits({
    'package.json': manifest({ test: 'true' }, { jest: {}, dependencies: { pens: '1' } }),
    'pyproject.toml': '[project]\ndependencies = ["pens"]\n',
    'pom.xml':
      '<project><properties><skipTests>true</skipTests></properties><dependencies>new</dependencies></project>',
  });
  const [node, python, maven] = restorations.map(({ text }) => text!);
  expect(JSON.parse(node!)).toEqual({ scripts: SCRIPTS, dependencies: { pens: '1' } });
  expect(parse(python!)).toEqual({
    project: { dependencies: ['pens'] },
    tool: { pytest: { ini_options: { testpaths: ['tests'] } } },
  });
  expect(maven).toBe('<project><dependencies>new</dependencies></project>');
});

it('names the same subject only while those files stay the same', async () => {
  const subjects = await Promise.all(
    [{ Makefile: 'a' }, { Makefile: 'a', 'src/app.js': 'b' }, { Makefile: 'b' }].map(
      async (edits) => (await findEdits(edits)).subject,
    ),
  );
  expect([subjects[0] === subjects[1], subjects[0] === subjects[2]]).toEqual([true, false]);
});
