import { parseProjectFile } from '@andon/settings';
import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { detectCommands, renderProjectFile } from '../index';
import { shellWord } from '../formats/shell';

const detect = (files) => detectCommands({ files: Object.keys(files), read: async (path) => files[path] });
const node = (manifest, files = {}) =>
  detect({ 'package.json': JSON.stringify({ devDependencies: {}, ...manifest }), 'test/a.js': '', ...files });

const PYTEST_FILE = { 'tests/test_a.py': 'def test_a(): pass\n' };
const UNITTEST = 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n';
const PACKAGE = '[build-system]\nrequires = []\n';
const PIP = '.venv/bin/python -m pip install';

describe('a repository with nothing that could fail', () => {
  it('gets no commands when it is empty', async () => {
    expect(await detect({})).toEqual({ languages: [], setup: [], verify: [] });
  });

  it.each([
    ['a broken package.json', { 'package.json': '{' }],
    ['a package.json of another shape', { 'package.json': '{"scripts": {"test": 1}, "packageManager": {}}' }],
    ['a test runner and no test', { 'package.json': '{"scripts": {"test": "node --test"}}' }],
    ['a Python package and no test', { 'pyproject.toml': PACKAGE, 'a.py': '' }],
    ["Django's empty tests.py", { 'requirements.txt': '', 'manage.py': 'django', 'app/tests.py': 'import TestCase' }],
    ['a Go module and no source', { 'go.mod': '' }],
    ['a pom and no source', { 'pom.xml': '' }],
    ['a manifest only in an example', { 'examples/web/package.json': '{"scripts": {"test": "jest"}}' }],
  ])('gets no verify command with %s', async (_name, files) => {
    expect((await detect(files)).verify).toEqual([]);
  });

  it.each([
    'echo "Error: no test specified" && exit 1',
    'echo "none yet; soon" && exit 0',
    'true',
    '',
    'jest || true',
    'jest; echo done',
    'jest || echo "some failed"',
    'jest 2>&1 | tee test.log',
    'npm run nothing',
    'npm test',
    'jest --watch',
    'jest --watchAll',
    'vitest watch',
    'mocha -w',
    'npm run watching',
  ])('does not take the test script %j for verification', async (test) => {
    const scripts = { test, nothing: 'echo', watching: 'nodemon --exec mocha', lint: 'eslint .' };
    expect(await node({ scripts })).toMatchObject({ setup: [expect.stringMatching(/^npm install/)], verify: [] });
  });
});

describe('Node', () => {
  const BERRY_LOCK = '# generated\r\n\r\n__metadata:\r\n  version: 6\r\n';
  it.each([
    [undefined, {}, undefined, 'npm install --no-audit --no-package-lock'],
    [undefined, { 'package-lock.json': '' }, undefined, 'npm ci --no-audit'],
    [undefined, { 'pnpm-lock.yaml': "lockfileVersion: '6.0'" }, 'pnpm@8', 'pnpm install --frozen-lockfile'],
    ['pnpm@9.1.0+sha512.ab', { 'yarn.lock': '' }, 'pnpm@9.1.0', 'pnpm install --no-frozen-lockfile'],
    ['pnpm@$(reboot)', { 'pnpm-lock.yaml': '' }, 'pnpm@10', 'pnpm install --frozen-lockfile'],
    [undefined, { 'yarn.lock': '# yarn lockfile v1' }, 'yarn@1', 'yarn install --ignore-engines --frozen-lockfile'],
    [undefined, { 'yarn.lock': BERRY_LOCK }, '@yarnpkg/cli-dist@3', 'yarn install --immutable'],
    ['yarn@4.4.1', {}, '@yarnpkg/cli-dist@4.4.1', 'yarn install --no-immutable'],
  ])('with packageManager %s and %j installs %s', async (packageManager, files, tool, install) => {
    const { setup, verify } = await node({ packageManager, scripts: { test: 'jest' } }, files);
    expect(setup).toEqual([...(tool ? [`npm install --global --prefix ~/.local ${tool}`] : []), install]);
    expect(verify).toEqual([`${install.split(' ')[0]} test`]);
  });

  it('needs no setup without dependencies, however the manifest was saved', async () => {
    const files = { 'package.json': '\uFEFF{"scripts":\r\n{"test": "node --test"}}', 'a.test.js': '' };
    expect(await detect(files)).toEqual({ languages: ['JavaScript'], setup: [], verify: ['npm test'] });
  });

  it.each([
    [{ test: 'jest --watch', 'test:ci': 'jest --watchAll=false -w 2' }, ['run test:ci']],
    [{ test: 'jest', typecheck: 'tsc', lint: 'eslint .' }, ['run typecheck', 'run lint', 'test']],
    [{ test: 'run-s lint unit', pretest: 'tsc', unit: 'jest', typecheck: 'tsc', lint: 'eslint .' }, ['test']],
    [{ test: 'jest', lint: 'eslint --fix .' }, ['test']],
    [{ test: 'jest', build: 'next build' }, ['test']],
    [{ test: 'node --test dist/', build: 'tsc' }, ['run build', 'test']],
    [{ build: 'vite build', lint: 'eslint .' }, ['run build', 'run lint']],
    [{ test: 'npm run build && ava dist/', build: 'tsc', lint: 'xo' }, ['run build', 'run lint', 'test']],
    [{ test: 'pnpm -r test' }, ['test']],
  ])('verifies %j with %j', async (scripts, commands) => {
    expect((await node({ scripts })).verify).toEqual(commands.map((command) => `npm ${command}`));
  });

  it('builds first when the entry point is not in the repository', async () => {
    const manifest = { exports: { '.': './lib/index.js' }, scripts: { build: 'tsc', test: 'ava' } };
    expect((await node(manifest)).verify).toEqual(['npm run build', 'npm test']);
    expect((await node(manifest, { 'lib/index.js': '' })).verify).toEqual(['npm test']);
  });

  it('moves a build that installing would start from setup to verification', async () => {
    expect(
      await node({ scripts: { prepare: 'husky && tsc', test: 'ava' } }, { 'package-lock.json': '' }),
    ).toMatchObject({
      setup: ['npm ci --no-audit --ignore-scripts', 'npm rebuild'],
      verify: ['npm run prepare', 'npm test'],
    });
    expect((await node({ scripts: { prepare: 'husky', test: 'ava' } })).verify).toEqual(['npm test']);
  });
});

describe('Python', () => {
  it.each([
    [
      'a test extra',
      { 'pyproject.toml': `${PACKAGE}[project.optional-dependencies]\ntests = []\ndev = []\ndocs = []` },
      [`${PIP} -e '.[tests]' pytest`],
    ],
    [
      'a dependency group',
      { 'pyproject.toml': `${PACKAGE}[dependency-groups]\ndev = []` },
      [`${PIP} 'pip>=25.1'`, `${PIP} -e . --group dev pytest`],
    ],
    [
      'requirements files',
      { 'requirements-docs.txt': '', 'requirements/test.txt': '', 'requirements.txt': '' },
      [`${PIP} -r requirements.txt`, `${PIP} -r requirements/test.txt`, `${PIP} pytest`],
    ],
    [
      'setup.py',
      { 'setup.py': 'setup(extras_require={"test": []}, tests_require=["mock"])' },
      [`${PIP} -e '.[test]' mock pytest`],
    ],
    [
      'setup.cfg',
      { 'setup.py': '', 'setup.cfg': '[options.extras_require]\r\ntesting =\r\n  a\r\n' },
      [`${PIP} -e '.[testing]' pytest`],
    ],
    [
      'tox',
      {
        'setup.py': '',
        'ci.txt': '',
        'tox.ini':
          '[testenv]\nextras = a, b\ndeps =\n  six>=1 # why\n  py27: old\n  -rci.txt\ncommands = x\n[testenv:docs]\ndeps = sphinx',
      },
      [`${PIP} -r ci.txt`, `${PIP} -e '.[a,b]' 'six>=1' pytest`],
    ],
    [
      'an application',
      { 'pyproject.toml': '[project]\ndependencies = ["flask>=3", "--index-url=x"]' },
      [`${PIP} 'flask>=3' pytest`],
    ],
  ])('installs with pip from %s', async (_name, files, installs) => {
    expect((await detect({ ...files, ...PYTEST_FILE })).setup).toEqual(['python3 -m venv .venv', ...installs]);
  });

  it("calls its own uv, which a project's dependency cannot shadow", async () => {
    const { setup } = await detect({
      'uv.lock': '',
      'pyproject.toml': '[dependency-groups]\ntest = []',
      ...PYTEST_FILE,
    });
    expect(setup[1]).toBe('~/.local/bin/uv sync --frozen --group test');
  });

  it("has Poetry fill the workspace's virtualenv, optional test group included", async () => {
    const { setup } = await detect({ 'pyproject.toml': '[tool.poetry.group.test]\noptional = true', ...PYTEST_FILE });
    expect(setup[2]).toBe('. .venv/bin/activate && ~/.local/bin/poetry install --no-interaction --with test');
  });

  it.each([
    ['unittest cases in a package', { 'tests/__init__.py': '', 'tests/test_a.py': UNITTEST }, '-m unittest'],
    ['cases that unittest would not find', { 'tests/test_a.py': UNITTEST }, '-m pytest'],
    [
      'functions that unittest would not run',
      { 'test_a.py': UNITTEST, 'test_b.py': 'def test_b(): pass' },
      '-m pytest',
    ],
    [
      'a file that pytest would not find',
      { 'test.py': UNITTEST, 'pytest.ini': '' },
      "-m pytest -o 'python_files=test*.py'",
    ],
    ['Django', { 'manage.py': 'import django', 'app/tests.py': UNITTEST }, 'manage.py test'],
  ])('runs the tests of a project with %s', async (_name, files, run) => {
    expect((await detect(files)).verify).toEqual([`.venv/bin/python ${run}`]);
  });
});

describe('Go, Rust and Maven', () => {
  it.each([
    [{ 'go.mod': '', 'a_test.go': '' }, ['go mod download'], ['go test ./...']],
    [{ 'go.mod': '', 'a.go': '', 'vendor/modules.txt': '' }, [], ['go vet ./...', 'go test ./...']],
    [
      {
        'go.work': 'go 1.22\nuse (\n\t./a // one\n\t"./b;c"\n\t../out\n)',
        'a/go.mod': '',
        'b;c/go.mod': '',
        'a/a_test.go': '',
      },
      ['go mod download'],
      ["go test ./a/... './b;c/...'"],
    ],
    [{ 'Cargo.toml': '[package]' }, ['cargo fetch'], ['cargo test --offline']],
    [{ 'Cargo.toml': '[package]\n[workspace]' }, ['cargo fetch'], ['cargo test --offline --workspace']],
    [
      { 'pom.xml': '', 'A.java': '' },
      [expect.stringContaining('cd "$copy" && mvn')],
      ['mvn --batch-mode --offline test'],
    ],
    [
      { 'pom.xml': '', 'A.java': '', mvnw: '', '.mvn/wrapper/maven-wrapper.properties': '' },
      ['sh ./mvnw --batch-mode --version', expect.any(String)],
      ['sh ./mvnw --batch-mode --offline test'],
    ],
  ])('in %j', async (files, setup, verify) => {
    expect(await detect(files)).toMatchObject({ setup, verify });
  });
});

describe('several languages', () => {
  it('are all verified', async () => {
    expect((await node({ scripts: { test: 'jest' } }, { 'Cargo.toml': '' })).verify).toEqual([
      'npm test',
      'cargo test --offline',
    ]);
  });

  it("leave out a manifest with nothing to verify, and another language's stray test", async () => {
    const { setup, verify } = await node({}, { 'Cargo.toml': '', 'tools/test_x.py': '' });
    expect([setup, verify]).toEqual([['cargo fetch'], ['cargo test --offline']]);
  });
});

it("keeps a repository's text one word in a shell", () => {
  const texts = fc.sample(fc.string({ unit: fc.constantFrom(...'a-./ \'"$`\\;&|<>*?~#!(){}[]\n') }), {
    seed: 3,
    numRuns: 300,
  });
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${texts.map(shellWord).join(' ')}`], { encoding: 'utf8' });
  expect(printed.split('\0').slice(0, -1)).toEqual(texts);
});

describe('the andon.yaml that init writes', () => {
  const read = (text) => parseProjectFile({ name: 'andon.yaml', text });

  it('gives back the detected commands', () => {
    const commands = { setup: ['. a && b "c: d" # e'], verify: ['true', '! grep x', '[ -f a ]'] };
    expect(read(renderProjectFile({ languages: ['Go'], ...commands })).value).toMatchObject(commands);
  });

  it('sets no command, and says what to do, when none was detected', () => {
    const text = renderProjectFile({ languages: [], setup: [], verify: [] });
    expect(read(text)).toEqual(read(''));
    expect(text).toContain('Name the command that runs your tests');
  });

  it('is valid with every example switched on', () => {
    const text = renderProjectFile({ languages: [], setup: [], verify: [] }).replace(/^# (?=[a-z]\w+:)/gm, '');
    expect(Object.keys(read(text).value)).toEqual(expect.arrayContaining(['setup', 'verify', 'guidance', 'ui']));
  });
});
