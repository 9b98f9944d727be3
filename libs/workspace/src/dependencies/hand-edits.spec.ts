import { type Files, isEnvFile, outputOf, workspaceFixture } from '@andon/testing';
import type { Change } from '@andon/run';

const manifest = (fields: object = {}) => JSON.stringify({ name: 'shop', ...fields });
const PENS = `echo '${manifest({ dependencies: { pens: 'file:./pens' } })}' >package.json`;
const LOCK = manifest({ lockfileVersion: 3, packages: { '': { name: 'shop' } } });
const NPM: Files = { 'package.json': manifest(), 'package-lock.json': LOCK, 'pens/package.json': '{"name":"pens"}' };
const NOTHING = { handEdited: [], byWriter: [], leftOut: [] };

async function fixture(files: Files) {
  const made = await workspaceFixture(files);
  async function begin(script: string, { planned = [] as string[], change = undefined as Change | undefined } = {}) {
    const workspace = await made.open({ hide: isEnvFile, change });
    for (const path of planned) workspace.keep(path);
    workspace.watchLockfiles({ planned, isTest: (path) => path.startsWith('test/'), refuse: (paths) => paths.join() });
    await outputOf(workspace, script);
    return workspace;
  }
  async function handIn(script: string, options: Parameters<typeof begin>[1] & { lock?: boolean } = {}) {
    const workspace = await begin(script, options);
    return workspace.snapshot('Edit', undefined, options).finally(() => workspace.close());
  }
  const read = (path: string, change: Change) => made.workspaces.readFile(made.environment.source, path, { change });
  return { ...made, begin, handIn, read };
}

const NODE = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'];
const ALL = [...NODE, 'uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock', 'Cargo.lock', 'go.sum', 'go.work.sum'];
const LOCKFILES = [...ALL, 'Gemfile.lock', 'composer.lock'].flatMap((name) => [name, `web/${name}`]).sort();
const MANIFESTS = { 'package.json': '{}', 'composer.json': '{}', 'pyproject.toml': '', Pipfile: '', Gemfile: '' };
const EVERY = Object.fromEntries([
  ...LOCKFILES.map((path) => [path, `# ${path}\n`]),
  ...Object.entries({ ...MANIFESTS, 'Cargo.toml': '', 'go.mod': '', 'go.work': '' }).flatMap(([name, text]) => [
    [name, text],
    [`web/${name}`, text],
  ]),
]) as Files;

it('finds nothing where no lockfile was touched', async () => {
  expect((await (await fixture(EVERY)).handIn('echo 1 >a.js')).lockfiles).toEqual(NOTHING);
});

it('finds an edit or a deletion of every known lockfile, beside edits of manifests that change no dependency', async () => {
  const { handIn } = await fixture(EVERY);
  const scripts = `echo '{"scripts":{"a":"b"}}' | tee package.json >composer.json; echo '# Why' >Gemfile
    printf '[scripts]\\na = "b"\\n' >Pipfile; printf '[tool.pdm.scripts]\\na = "b"\\n' >pyproject.toml`;
  for (const script of [`echo x | tee -a ${LOCKFILES.join(' ')}`, `rm ${LOCKFILES.join(' ')}`]) {
    const { lockfiles } = await handIn(`${scripts}; ${script}`);
    expect(lockfiles.handEdited.toSorted()).toEqual(LOCKFILES);
  }
});

it('lets a writer keep a lockfile that Andon cannot lock in step with its own manifest, and no other', async () => {
  const { handIn } = await fixture(EVERY);
  const own = ['web/Gemfile.lock', 'web/Pipfile.lock', 'web/composer.lock'];
  const change = await handIn(`echo x | tee -a ${own.join(' ')} Gemfile.lock; cd web; echo "gem 'rack'" >Gemfile
    echo '{"require":{"a/b":"1"}}' >composer.json; printf '[packages]\\na = "*"\\n' >Pipfile`);
  expect(change.lockfiles).toEqual({ ...NOTHING, byWriter: own, handEdited: ['Gemfile.lock'] });
  expect((await handIn(': >web/Gemfile', { change })).lockfiles.handEdited).toEqual(['web/Gemfile.lock']);
});

it("lets bun.lock and pdm.lock follow only what they record, which a project's own version is not", async () => {
  const { handIn } = await fixture({ ...EVERY, 'pens/package.json': '{}' });
  const bumped = await handIn(
    `echo '{"version":"2.0.0","license":"MIT"}' >package.json
    printf '[project]\\nversion = "2"\\n' >pyproject.toml; echo x | tee -a bun.lock pdm.lock`,
    { lock: false },
  );
  expect(bumped.lockfiles).toEqual({ ...NOTHING, handEdited: ['bun.lock', 'pdm.lock'] });
  const followed = await handIn(
    `echo '{"version":"2.0.0"}' >pens/package.json
    echo '{"catalog":{"ink":"2"}}' >web/package.json; echo x | tee -a bun.lock web/bun.lock`,
    { lock: false },
  );
  expect(followed.lockfiles).toEqual({ ...NOTHING, byWriter: ['bun.lock', 'web/bun.lock'] });
});

it("lets Gemfile.lock follow the gem's own version", async () => {
  const { handIn } = await fixture({ Gemfile: 'gemspec', 'Gemfile.lock': '1', 'lib/pen/version.rb': 'VERSION = 1' });
  const change = await handIn('sed -i s/1/2/ Gemfile.lock lib/pen/version.rb');
  expect(change.lockfiles).toEqual({ ...NOTHING, byWriter: ['Gemfile.lock'] });
});

it("leaves out a lockfile that a command made in passing, finds one made on purpose, and lets tests' data be", async () => {
  const { handIn, changed } = await fixture({
    'package.json': '{}',
    'fixtures/yarn.lock': '',
    '.gitignore': 'uv.lock',
  });
  const script = 'mkdir test; echo x | tee uv.lock yarn.lock bun.lock fixtures/yarn.lock test/yarn.lock';
  const change = await handIn(script, { planned: ['bun.lock', 'uv.lock'] });
  expect(change.lockfiles).toEqual({ ...NOTHING, leftOut: ['uv.lock', 'yarn.lock'], handEdited: ['bun.lock'] });
  expect(await changed(change)).toEqual(['added bun.lock', 'modified fixtures/yarn.lock', 'added test/yarn.lock']);
});

it('lets a lockfile move or go with its package, and a second one go by plan', async () => {
  const { handIn } = await fixture({
    ...{ 'a/Gemfile': 'a', 'a/Gemfile.lock': 'a', 'b/package.json': '{}', 'b/yarn.lock': 'b' },
    ...{ ...NPM, 'yarn.lock': 'stale' },
  });
  const change = await handIn('mv a c; rm -r b yarn.lock', { planned: ['yarn.lock'] });
  expect(change.lockfiles).toEqual(NOTHING);
  expect(change.diff.files.map(({ path }) => path)).toContain('c/Gemfile.lock');
});

it('lets no hand edit into a lockfile that it locks: by unfinished work, a new file or an update', async () => {
  const { handIn, begin, read } = await fixture(NPM);
  const spoil = `echo '${LOCK.replace('"shop"}', '"shop"},"planted":{"version":"1.0.0"}')}' >package-lock.json`;
  const unfinished = await handIn(`${PENS}; ${spoil}`, { lock: false });
  expect([unfinished.lockfiles, await read('package-lock.json', unfinished)]).toEqual([NOTHING, LOCK]);

  const workspace = await begin(spoil);
  expect(await workspace.updateDependencies()).toEqual({ outcome: 'refused', reason: 'package-lock.json' });
  await outputOf(workspace, PENS);
  expect(await workspace.updateDependencies()).toMatchObject({ outcome: 'installed' });
  const change = await workspace.snapshot('Pens').finally(() => workspace.close());
  expect(change.lockfiles).toEqual(NOTHING);
  expect(await read('package-lock.json', change)).toMatch(/^(?!.*planted).*node_modules\/pens/s);

  const script = `mkdir web; cd web; echo '${manifest()}' >package.json; ${spoil}`;
  const added = await handIn(script, { planned: ['web/package-lock.json'] });
  expect(await read('web/package-lock.json', added)).toMatch(/^(?!.*planted).*lockfileVersion/s);
});

it('passes an upgrade that changes no manifest, also in the next attempt', async () => {
  const dependencies = { pens: 'file:./pens' };
  const packages = {
    '': { name: 'shop', dependencies },
    'node_modules/pens': { resolved: 'pens', link: true },
    pens: { version: '1.0.0' },
  };
  const { begin, handIn, changed } = await fixture({
    'package.json': manifest({ dependencies }),
    'package-lock.json': manifest({ lockfileVersion: 3, packages }),
    'pens/package.json': '{"name":"pens","version":"1.1.0"}',
  });
  const workspace = await begin('true');
  expect(await workspace.updateDependencies({ upgrade: ['pens'] })).toMatchObject({ outcome: 'installed' });
  const change = await workspace.snapshot('Upgrade').finally(() => workspace.close());
  expect([change.lockfiles, await changed(change)]).toEqual([NOTHING, ['modified package-lock.json']]);
  expect((await handIn('echo 1 >a.js', { change })).lockfiles).toEqual(NOTHING);
});
