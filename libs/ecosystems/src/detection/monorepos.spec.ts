import { matcherOf } from '@andon/run';
import { commandLine, parseProjectFile, pathsOf } from '@andon/settings';
import { detectCommands, renderProjectFile } from '../index';

const detect = (files, more = {}) =>
  detectCommands({ files: Object.keys(files), read: async (path) => files[path], ...more });

const node = (folder, manifest = {}) => ({
  [`${folder}/package.json`]: JSON.stringify({ scripts: { test: 'jest' }, ...manifest }),
});
const go = (folder) => ({ [`${folder}/go.mod`]: '', [`${folder}/a_test.go`]: '' });
const python = (folder) => ({ [`${folder}/requirements.txt`]: '', [`${folder}/test_a.py`]: 'def test_a(): pass' });
const maven = (folder) => ({ [`${folder}/pom.xml`]: '', [`${folder}/A.java`]: '' });
const workspace = (manifest = {}) => ({ 'package.json': JSON.stringify({ workspaces: ['packages/*'], ...manifest }) });
const many = (count, project) => Object.assign({}, ...Array.from({ length: count }, (_, index) => project(index)));

const short = (entries) => entries.map((entry) => (entry.cwd ? `${entry.cwd}: ${entry.run}` : entry));
const checks = async (files) => short((await detect(files)).verify);

/** The checks that name the file, or name none. */
async function concernedBy(file, files, more = {}) {
  const { verify } = await detect(files, more);
  return short(verify.filter((entry) => matcherOf(pathsOf(entry) ?? ['**'])(file)));
}

describe('projects in folders', () => {
  it('are each set up and verified in their own folder', async () => {
    const { languages, setup, verify } = await detect({ ...node('web', { dependencies: {} }), ...go('services/api') });
    expect(languages).toEqual(['JavaScript', 'Go']);
    expect(short(setup)).toEqual(['web: npm install --no-audit --no-package-lock', 'services/api: go mod download']);
    expect(short(verify)).toEqual(['web: npm test', 'services/api: go test ./...']);
  });

  it.each([
    ...['examples/shop', 'docs', 'website', 'test/fixtures/a', 'pkg/testdata/a', 'vendor/a', 'third_party/a'],
    ...['node_modules/a', '.github/actions/a', 'tools', 'integration-tests', 'src/__fixtures__/a', 'a/b/c/d/e'],
  ])('leave out %s', async (folder) => {
    expect(await detect({ ...node(folder), ...go(folder) })).toEqual({ languages: [], setup: [], verify: [] });
  });

  it('leave out one with nothing to verify', async () => {
    const { setup } = await detect({ ...go('api'), ...node('assets', { scripts: {}, dependencies: {} }) });
    expect(short(setup)).toEqual(['api: go mod download']);
  });

  it("get the root's Node packages, where their test runner may be", async () => {
    const { setup } = await detect({ 'package.json': '{"devDependencies": {}}', ...node('web') });
    expect(setup).toEqual(['npm install --no-audit --no-package-lock']);
  });

  it('include a Go module that `./...` at the root would pass over', async () => {
    expect(await checks({ 'go.mod': '', 'a_test.go': '', ...go('plugin') })).toEqual([
      'plugin: go test ./...',
      'go test ./...',
    ]);
  });

  it.each([
    ['go.work', { 'go.work': 'use ./a', ...go('a'), ...go('b') }, 'go test ./a/...'],
    ['Cargo', { 'Cargo.toml': '[workspace]', 'a/Cargo.toml': '' }, 'cargo test --offline --workspace'],
    ['Maven', { 'pom.xml': '', ...maven('a'), ...maven('b') }, 'mvn --batch-mode --offline test'],
    [
      'uv',
      { 'pyproject.toml': '[tool.uv.workspace]', 'a/pyproject.toml': '', ...python('a') },
      '.venv/bin/python -m pytest',
    ],
    ['npm with a test script', { ...workspace({ scripts: { test: 'jest' } }), ...node('packages/a') }, 'npm test'],
  ])('are left to the one command of a workspace of %s', async (_name, files, command) => {
    expect(await checks(files)).toEqual([command]);
  });

  it('have a virtualenv each, active for its tests, and share one uv', async () => {
    const uv = (folder) => ({ [`${folder}/pyproject.toml`]: '', [`${folder}/uv.lock`]: '', ...python(folder) });
    const { setup, verify } = await detect({ ...uv('a'), ...uv('b') });
    expect(short(setup).filter((line) => !line.includes('pytest'))).toEqual([
      expect.stringContaining('pip install uv'),
      'a: ~/.local/bin/uv sync --frozen',
      'b: ~/.local/bin/uv sync --frozen',
    ]);
    expect(short(verify)).toEqual(['a', 'b'].map((name) => `${name}: . .venv/bin/activate && python -m pytest`));
  });

  it("keep their tests from the root's pytest, which lacks their dependencies", async () => {
    const inner = { 'api/pyproject.toml': '', ...python('api') };
    expect(await checks({ 'pyproject.toml': '[tool.ruff]', ...inner })).toEqual([expect.stringMatching(/^api: /)]);
    expect(await checks({ 'setup.py': '', 'test_b.py': '', ...inner })).toContain(
      '.venv/bin/python -m pytest --ignore=api',
    );
  });

  it('leave Python tests without a manifest to the root, unless they lie in one of them', async () => {
    expect(await checks({ ...go('api'), 'test_a.py': '' })).toContain('.venv/bin/python -m pytest --ignore=api');
    expect(await checks({ ...go('api'), 'api/test_a.py': '' })).toEqual(['api: go test ./...']);
  });

  it('each rehearse Maven once, on a copy of the whole repository', async () => {
    const { setup } = await detect({ ...maven('a/b'), ...maven('c') });
    expect(setup.map(commandLine)).toEqual([
      expect.stringMatching(/rehearsed'-a%2Fb' \|\|.* cp -R \.\.\/\.\.\/\. "\$copy" && cd "\$copy"\/a\/b &&/),
      expect.stringMatching(/rehearsed-c \|\|.* cp -R \.\.\/\. "\$copy" && cd "\$copy"\/c &&/),
    ]);
  });

  it.each([
    [20, 'projects', {}, (index) => go(`p${index}`)],
    [100, 'workspace packages', workspace(), (index) => node(`packages/p${index}`)],
  ])('are all verified or none, at most %i %s', async (limit, noun, root, project) => {
    expect((await detect({ ...root, ...many(limit, project) })).verify).toHaveLength(limit);
    expect(await detect({ ...root, ...many(limit + 1, project) })).toMatchObject({
      verify: [],
      tooMany: expect.stringContaining(`${limit + 1} ${noun}`),
    });
  });
});

describe('a Node workspace without a test script', () => {
  const PACKAGES = { ...node('packages/a'), ...node('packages/b'), ...node('other/c') };

  it('gets no verify command when it has no package', async () => {
    expect(await checks(workspace())).toEqual([]);
  });

  it.each([
    ['npm', workspace()],
    ['yarn', { ...workspace({ workspaces: { packages: ['./packages/*/'] } }), 'yarn.lock': '' }],
    ['pnpm', { 'pnpm-workspace.yaml': "\uFEFFpackages:\r\n  - '**'\r\n  - '!other/**'\r\n" }],
  ])('is installed once and tested by package with %s', async (manager, root) => {
    const { setup, verify } = await detect({ ...root, ...PACKAGES });
    expect(setup.at(-1)).toMatch(new RegExp(`^${manager} install`));
    expect(short(verify)).toEqual([`packages/a: ${manager} test`, `packages/b: ${manager} test`]);
  });

  it('leaves out examples, and packages whose test script checks nothing', async () => {
    const idle = node('packages/idle', { scripts: { test: 'echo none' } });
    const files = { ...workspace(), ...node('packages/tools'), ...node('packages/example-app'), ...idle };
    expect(await checks(files)).toEqual(['packages/tools: npm test']);
  });

  it('builds a dependency first, also for a change to its dependent alone', async () => {
    const files = {
      ...workspace(),
      ...node('packages/app', { dependencies: { '@shop/money': '*' } }),
      ...node('packages/lib', { name: '@shop/money', scripts: { build: 'tsc', test: 'jest' } }),
    };
    expect(await concernedBy('packages/app/a.js', files)).toEqual([
      'packages/lib: npm run build',
      'packages/app: npm test',
    ]);
  });

  it("leaves building to the root's script", async () => {
    const member = node('packages/a', { main: 'dist/a.js', scripts: { build: 'tsc', test: 'jest' } });
    const files = { ...workspace({ scripts: { build: 'tsc -b' } }), ...member };
    expect(await checks(files)).toEqual(['npm run build', 'packages/a: npm test']);
  });

  it("tests a package's dependents through one that has no tests, and in a cycle", async () => {
    const files = {
      ...workspace(),
      ...node('packages/a', { name: 'first', dependencies: { second: '*' } }),
      ...node('packages/b', { name: 'second', dependencies: { first: '*', third: '*' }, scripts: {} }),
      ...node('packages/c', { name: 'third' }),
      ...node('packages/d', { name: 'fourth' }),
    };
    expect(await concernedBy('packages/c/a.js', files)).toEqual(['packages/c: npm test', 'packages/a: npm test']);
  });
});

describe('the paths of a check', () => {
  const FILES = { ...node('web'), ...go('services/api'), Makefile: '', 'schema/a.json': '', 'services/env': '' };
  const [WEB, API] = ['web: npm test', 'services/api: go test ./...'];

  it('leave out a project that it does not use', async () => {
    expect(await concernedBy('web/new/a.js', FILES)).toEqual([WEB]);
    expect(await concernedBy('services/api/a.go', FILES)).toEqual([API]);
  });

  it.each([
    'Makefile',
    'schema/new.json',
    'services/env',
    '.npmrc',
    'tsconfig.json',
    'services/go.work',
    '.cargo/config',
  ])('hold %s, which is in no project', async (file) => expect(await concernedBy(file, FILES)).toEqual([WEB, API]));

  it.each([
    ['a dependency by path', node('web', { dependencies: { client: 'file:../services/api/client' } })],
    ['an import', { 'web/src/a.ts': "import spec from '../../services/api/spec.json';" }],
    ['a path in pieces', { 'web/a.js': "join(__dirname, '..', 'services', 'api')" }],
    ['a Python import', { 'web/a.py': 'from api.models import A' }],
    ['a glob', { 'web/a.js': "glob('../*/*/spec.json')" }],
    ['a shared file', { 'web/tsconfig.json': '"../base.json"', 'base.json': '"~x": ["services/api/x"]' }],
    ['a file that cannot be read', { 'web/link': undefined }],
  ])('hold a project that it reaches by %s', async (_name, more) => {
    expect(await concernedBy('services/api/a.go', { ...FILES, ...more })).toEqual([API, WEB]);
  });

  it('hold everything for a module inside another, which it imports by name', async () => {
    expect(await concernedBy('web/a.js', { ...FILES, 'go.mod': '', 'a_test.go': '' })).toContain(API);
  });

  it('hold everything when there are too many files to search', async () => {
    expect(await concernedBy('services/api/a.go', FILES, { maxFilesSearched: 0 })).toEqual([WEB, API]);
  });

  it('hold everything when a name would read as a pattern', async () => {
    expect(await concernedBy('{a,b}/c', { ...FILES, '{a,b}/c': '' })).toEqual([WEB, API]);
  });

  it('are written on one line, and read back the same', async () => {
    const { languages, setup, verify } = await detect(FILES);
    const text = renderProjectFile({ languages, setup, verify });
    expect(text).toContain(
      "  - run: npm test\n    cwd: web\n    paths: [web/**, Makefile, schema/**, services/env, '*.*', services/*.*]\n",
    );
    expect(parseProjectFile({ name: 'andon.yaml', text }).value).toMatchObject({ setup, verify });
  });
});
