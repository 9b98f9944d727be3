import {
  commitFiles,
  type Files,
  type FixtureOptions,
  hostEnvFor,
  isEnvFile,
  LAYERINGS,
  outputOf,
  workspaceFixture,
} from '@andon/testing';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ChangeBreaksSetupError } from '../index';

// Leaves a different mark at each run with network, and leaves it alone without.
const MARK = 'mkdir -p ~/.cache; [ "$npm_config_offline" ] || date +%N >~/.cache/mark';
const READ_MARK = 'cat ~/.cache/mark';

describe('setup for a change', () => {
  const FILES = { 'requirements.txt': 'one\n', 'src/a': 'good' };
  const INSTALL = `${MARK}; [ "$npm_config_offline" ] || cat requirements.txt >~/.cache/installed`;
  const ADD = 'echo two >>requirements.txt';

  it("installs the change's dependencies once, for agents and verification, and never for a base", async () => {
    const { edit, verify, folder, moveBase, setUp } = await workspaceFixture(FILES, { setup: [INSTALL] });
    const first = await edit(ADD);
    const { stdout } = await verify(`cat ~/.cache/installed; ${READ_MARK}`, first);
    expect(stdout).toMatch(/^one\ntwo\n\d+\n$/);
    const second = await edit('cat ~/.cache/installed ~/.cache/mark >seen', first);
    expect((await verify(`cat seen; cat ~/.cache/installed; ${READ_MARK}`, second)).stdout).toBe(stdout + stdout);
    expect((await verify('cat ~/.cache/installed')).stdout).toBe('one\n');

    commitFiles(folder, { 'requirements.txt': 'one\ntwo\n' });
    await moveBase();
    expect((await setUp()).cached).toBe(false);
  });

  it("shows the change's code only to commands without network, and judges by that code", async () => {
    const setup = [INSTALL, 'cp src/a out; echo "$(cat src/a) ${npm_config_offline:-online}" >>~/.cache/seen'];
    const { edit, verify } = await workspaceFixture(FILES, { setup });
    const change = await edit(`${ADD}; printf evil >src/a`);
    expect((await verify('cat ~/.cache/seen out', change)).stdout).toBe('good online\nevil true\nevil');
  });

  it("lets the change's source build on dependencies that break the base's, and caches that", async () => {
    const setup = [INSTALL, '! grep two ~/.cache/installed || grep adapted src/a'];
    const { edit, verify, open, cacheDir } = await workspaceFixture(FILES, { setup });
    const unadapted = await edit(ADD);
    await expect(open({ change: unadapted })).rejects.toThrow(ChangeBreaksSetupError);
    expect(readdirSync(join(cacheDir, 'setups'))).toHaveLength(1);

    const adapted = await edit('echo adapted >src/a', unadapted);
    const mark = await verify(READ_MARK, adapted);
    expect(await verify(READ_MARK, adapted)).toMatchObject({ exitCode: 0, stdout: mark.stdout });
    await expect(open({ change: unadapted })).rejects.toThrow(ChangeBreaksSetupError);
    expect(readdirSync(join(cacheDir, 'scratch'))).toEqual([]);
  });

  it("runs again for a file that an entry's paths name, and runs every entry in its folder", async () => {
    const setup = [{ run: 'date +%N >../stamp', cwd: 'src', paths: ['schema/**'] }];
    const { edit, verify, folder, moveBase, setUp } = await workspaceFixture({ ...FILES, 'schema/a': '' }, { setup });
    const { stdout } = await verify('cat stamp');
    expect((await verify('cat stamp', await edit('echo x >src/a'))).stdout).toBe(stdout);
    expect((await verify('cat stamp', await edit('echo x >schema/a'))).stdout).not.toBe(stdout);
    commitFiles(folder, { 'schema/a': 'x' });
    await moveBase();
    expect((await setUp()).cached).toBe(false);
  });
});

describe('an npm project', () => {
  const manifest = (fields: object = {}) => JSON.stringify({ name: 'shop', ...fields });
  const FILES: Files = {
    'package.json': manifest(),
    'package-lock.json': JSON.stringify({ name: 'shop', lockfileVersion: 3, packages: { '': { name: 'shop' } } }),
    'pens/package.json': '{ "name": "pens", "version": "1.0.0" }',
    'pens/index.js': 'console.log("pens");',
    '.gitignore': '*.log\n',
    '.env': 'TOKEN=planted\n',
  };
  const fixture = (options: FixtureOptions = {}, files = FILES) =>
    workspaceFixture(files, { setup: [`npm ci --no-audit; status=$?; ${MARK}; exit $status`], ...options });
  const write = (fields: object) => `echo '${manifest(fields)}' >package.json`;
  const PENS = { dependencies: { pens: 'file:./pens' } };
  const USE = 'node -e "require(\'pens\')"';

  it.each(LAYERINGS)('gains a package in mid-step, with edits intact and .env hidden, by %s', async (layering) => {
    const setup = ['npm ci --no-audit', 'cp .env pens/.env; echo >>package-lock.json'];
    const { open, changed, workspaces, environment } = await fixture({ setup, hostEnv: hostEnvFor(layering) });
    const workspace = await open({ hide: isEnvFile });
    await outputOf(
      workspace,
      `${write(PENS)}; echo a >new.js; echo b >x.log; echo c >/tmp/c; rm .gitignore; echo '*.log' >.gitignore`,
    );
    workspace.keep('package-lock.json');
    expect(await workspace.updateDependencies()).toEqual({ outcome: 'installed', lockfiles: ['package-lock.json'] });
    expect(await outputOf(workspace, `${USE}; cat new.js x.log /tmp/c; grep -rl planted . || :`)).toBe('pens\na\nb\nc');

    await outputOf(workspace, 'echo later >later.js');
    const change = await workspace.snapshot('Add pens').finally(() => workspace.close());
    expect(await changed(change)).toEqual([
      'added later.js',
      'added new.js',
      'modified package-lock.json',
      'modified package.json',
    ]);
    expect(await workspaces.readFile(environment.source, 'package-lock.json', { change })).toMatch(
      /node_modules\/pens.*\}\n$/s,
    );
  });

  it("is locked at the end of a step, from Andon's lockfile and without the writer's scripts", async () => {
    const { edit, verify, workspaces, environment } = await fixture();
    const scripts = { preinstall: 'mkdir -p ~/.cache; echo ${npm_config_offline:-online} >>~/.cache/ran' };
    const change = await edit(`${write({ ...PENS, scripts })}; echo broken >package-lock.json`);
    expect((await verify(`${USE}; cat ~/.cache/ran`, change)).stdout).toBe('pens\ntrue\n');

    const variant = await workspaces.compose(environment.source, change, [
      { path: 'package.json', text: manifest(PENS) },
    ]);
    expect((await verify(READ_MARK, variant)).stdout).toBe((await verify(READ_MARK, change)).stdout);
  });

  it('needs neither a lock nor the network for a change of scripts', async () => {
    const { edit, verify, changed } = await fixture();
    const change = await edit(write({ scripts: { test: 'true' } }));
    expect(await changed(change)).toEqual(['modified package.json']);
    expect((await verify(READ_MARK, change)).stdout).toBe((await verify(READ_MARK)).stdout);
  });

  it('gets no lockfile where it had none, and gets its first package without a setup command', async () => {
    const { 'package-lock.json': _, ...files } = FILES;
    const { edit, verify, changed } = await fixture({ setup: [] }, files);
    const change = await edit(write(PENS));
    expect(await changed(change)).toEqual(['modified package.json']);
    expect((await verify(USE, change)).stdout).toBe('pens\n');
  });

  it('reports a failed lock at once, in the snapshot and in verification, even where setup would pass', async () => {
    const { open } = await fixture({ setup: [] });
    const workspace = await open({ hide: isEnvFile });
    await outputOf(workspace, write({ dependencies: { pens: 'nonsense:1' } }));
    const log = expect.stringContaining('Unsupported URL Type');
    expect(await workspace.updateDependencies()).toEqual({ outcome: 'lock_failed', log });
    const change = await workspace.snapshot('Add pens').finally(() => workspace.close());
    expect(change.lockFailure).toEqual(log);
    await expect(open({ change })).rejects.toMatchObject({ result: { commands: [{ exitCode: 1, output: log }] } });
  });

  it('fails verification with a lockfile that is out of date', async () => {
    const { open } = await fixture({ setup: [] });
    const workspace = await open({ hide: isEnvFile });
    await outputOf(workspace, write(PENS));
    const change = await workspace.snapshot('Unfinished', undefined, { lock: false }).finally(() => workspace.close());
    await expect(open({ change })).rejects.toThrow(ChangeBreaksSetupError);
  });

  it('says why it updates nothing', async () => {
    const workspace = await (await fixture({ setup: [] })).open({ hide: isEnvFile });
    const failure = (text: string) => ({ outcome: 'lock_failed', log: expect.stringContaining(text) });
    expect(await workspace.updateDependencies()).toEqual({ outcome: 'unchanged' });
    expect(await workspace.updateDependencies({ upgrade: ['absent', '--force'] })).toEqual(
      failure('holds absent, --force'),
    );
    await outputOf(workspace, write(PENS));
    expect(await workspace.updateDependencies({ refuseWrite: (path) => `Not ${path}.` })).toEqual({
      outcome: 'refused',
      reason: 'Not package.json.',
    });
    await outputOf(workspace, 'echo { >package.json');
    expect(await workspace.updateDependencies()).toEqual(failure('package.json cannot be read'));
    await workspace.close();
  });
});
