import {
  commitFiles,
  type Files,
  type FixtureOptions,
  hostEnvFor,
  isEnvFile,
  LAYERINGS,
  outputOf,
  workspaceFixture as plainFixture,
} from '@andon/testing';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { ChangeBreaksSetupError, SetupFailedError } from '../index';

let downloads = 0;
const server = createServer(({ url, headers }, response) =>
  response.end(url === '/repeat' ? headers.authorization : `download ${++downloads}`),
);
let host: string;
let download: string;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  download = `node -e "fetch('http://${host}').then((r) => r.text()).then(console.log)"`;
});
beforeEach(() => void (downloads = 0));
afterAll(() => server.close().closeAllConnections());

const workspaceFixture = (files: Files, options: FixtureOptions = {}) =>
  plainFixture(files, { sandbox: { mounts: [], env: [], setupHosts: [host] }, ...options });

describe('setup', () => {
  it('has nothing to do without commands', async () => {
    expect(await (await workspaceFixture({ a: '' })).setUp()).toEqual({ ok: true, cached: false, commands: [] });
  });

  it('alone has network, and runs once for steps that ask together', async () => {
    const { setUp, verify } = await workspaceFixture({ a: '' }, { setup: [`${download} | tee dep ~/dep`] });
    const results = await Promise.all([setUp(), setUp(), setUp()]);
    expect(results.map(({ cached }) => cached).sort()).toEqual([false, true, true]);
    expect(results[2]?.commands).toMatchObject([{ exitCode: 0, output: 'download 1\n' }]);
    expect(await verify(`cat dep ~/dep; ${download}`)).toMatchObject({
      exitCode: 1,
      stdout: 'download 1\ndownload 1\n',
    });
  });

  it('stops at a failure, and does not cache it', async () => {
    const setup = [download, 'echo broken >&2; exit 4', 'echo never'];
    const { setUp, open, cacheDir } = await workspaceFixture({ a: '' }, { setup });
    expect(await setUp()).toMatchObject({
      ok: false,
      commands: [{ exitCode: 0 }, { exitCode: 4, output: 'broken\n' }],
    });
    await expect(open()).rejects.toThrow(SetupFailedError);
    expect(downloads).toBe(2);
    expect(readdirSync(join(cacheDir, 'scratch'))).toEqual([]);
  });

  it('fails when its time is up, and throws when it is aborted', async () => {
    const { workspaces, environment, signal } = await workspaceFixture({ a: '' }, { setup: ['sleep 100'] });
    const late = await workspaces.setUp({ ...environment, timeoutMs: 300 }, signal);
    expect(late).toMatchObject({ ok: false, commands: [{ output: expect.stringContaining('ran out of time') }] });
    await expect(workspaces.setUp(environment, AbortSignal.timeout(300))).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });

  it('serves later commits until a manifest, a file that it read, or the environment changes', async () => {
    const files = { 'src/a': '1', 'package-lock.json': '1', 'deps.list': '1' };
    const { folder, moveBase, setUp, verify, environment } = await workspaceFixture(files, {
      setup: ['cp deps.list deps'],
    });
    const isCachedAfter = async (changes: Files) => {
      commitFiles(folder, changes);
      await moveBase();
      return (await setUp()).cached;
    };
    await setUp();
    expect(await isCachedAfter({ 'src/a': '2', 'src/b': '2' })).toBe(true);
    expect((await verify('cat src/a src/b deps')).stdout).toBe('221');
    expect(await isCachedAfter({ 'package-lock.json': '2' })).toBe(false);
    expect(await isCachedAfter({ 'deps.list': '2' })).toBe(false);
    expect(await isCachedAfter({ deps: 'now tracked' })).toBe(false);
    environment.env = { MODE: 'other' };
    expect((await setUp()).cached).toBe(false);
  });

  it('names a refused host and the setting, and records the hosts that it used', async () => {
    const setup = [`curl -fsS http://${host}`];
    const refused = await workspaceFixture({ a: '' }, { setup, sandbox: { mounts: [], env: [] } });
    expect((await refused.setUp()).commands[0]?.output).toContain(`add "${host}" to \`sandbox.setupHosts\``);

    const { setUp, cacheDir } = await workspaceFixture({ a: '' }, { setup });
    await setUp();
    const [entry] = readdirSync(join(cacheDir, 'setups'));
    expect(JSON.parse(readFileSync(join(cacheDir, 'setups', entry!, 'record.json'), 'utf8')).hostsUsed).toEqual([host]);
  });

  it('keeps a token that a registry repeats out of its log and out of every layer', async () => {
    const hostEnv = { ...process.env, TOKEN: 'planted-secret-token' };
    const sandbox = { mounts: [], env: [], registries: [{ url: `http://${host}/`, tokenEnv: 'TOKEN' }] };
    const repeat = `curl -fsS http://${host}/repeat`;
    const quiet = await workspaceFixture({ a: '' }, { hostEnv, sandbox, setup: [repeat] });
    expect(await quiet.setUp()).toMatchObject({ ok: true, commands: [{ output: 'Bearer ***' }] });
    expect((await quiet.verify('env; grep -r planted . ~')).stdout).not.toContain('planted');

    const careless = await workspaceFixture({ a: '' }, { hostEnv, sandbox, setup: [`${repeat} >~/saved`] });
    await expect(careless.open()).rejects.toThrow("registry's token to home/saved");
    expect(readdirSync(join(careless.cacheDir, 'setups'))).toEqual([]);
  });
});

describe.each(LAYERINGS)('output of setup, by %s', (layering) => {
  const fixture = (files: Files, options: FixtureOptions) =>
    workspaceFixture(files, { hostEnv: hostEnvFor(layering), ...options });

  it.each([
    ['copied', 'cp -r src out', 'cat out/a'],
    ['hard-linked', 'ln src/a out', 'cat out'],
    ['built only when missing', 'test -e out || cat src/a >out', 'cat out'],
    ['built by a later command', 'cp src/a /tmp/middle\ncp /tmp/middle out', 'cat out'],
    ['built into the home', 'mkdir -p ~/go/bin; test -e ~/go/bin/out || cp src/a ~/go/bin/out', 'cat ~/go/bin/out'],
    ['built into a cache', 'mkdir -p ~/.cache; cp src/a ~/.cache/out', 'cat ~/.cache/out'],
    ['built among dependencies', 'mkdir -p node_modules\ncp -rn src node_modules/own', 'cat node_modules/own/a'],
    ['appended to a tracked file', 'cat src/a >>tracked', 'cat tracked'],
    ['taken from git', 'git show HEAD:src/a >out', 'cat out'],
  ])('is made from the change when it was %s', async (_, setup, read) => {
    const { edit, verify } = await fixture({ 'src/a': 'good', tracked: '' }, { setup: setup.split('\n') });
    expect((await verify(read, await edit('printf evil >src/a'))).stdout).toBe('evil');
    expect((await verify(read)).stdout).toBe('good');
  });

  it('loses what the change deletes and gains what it adds', async () => {
    const { edit, verify } = await fixture({ 'src/a': '', 'src/b': '' }, { setup: ['mkdir -p out; cp -r src/* out'] });
    expect((await verify('ls out', await edit('rm src/b'))).stdout).toBe('a\n');
    expect((await verify('ls out', await edit('mkdir src/new; touch src/new/c'))).stdout).toBe('a\nb\nnew\n');
  });

  it("runs a package's prepare script again, so that broken code fails", async () => {
    const scripts = { prepare: 'mkdir -p lib && cp src/sum.js lib', test: 'node test.js' };
    const files = {
      'package.json': JSON.stringify({ scripts }),
      'src/sum.js': 'module.exports = 1 + 1;',
      'test.js': "require('assert').equal(require('./lib/sum'), 2);",
    };
    const { edit, verify } = await fixture(files, { setup: ['npm install --no-audit'] });
    expect((await verify('npm test')).exitCode).toBe(0);
    expect((await verify('npm test', await edit("sed -i 's/+/-/' src/sum.js"))).stderr).toContain('0 == 2');
  });

  it('does not repeat a download that comes before the build', async () => {
    const { edit, verify } = await fixture({ 'src/a': 'good' }, { setup: [`${download} >dep`, 'cat dep src/a >out'] });
    expect((await verify('cat out', await edit('printf evil >src/a'))).stdout).toBe('download 1\nevil');
  });

  it('does not repeat a command that read source only to download packages', async () => {
    const setup = [`cat src/a; mkdir -p ~/.m2/repository; ${download} >~/.m2/repository/dep`];
    const { edit, verify } = await fixture({ 'src/a': 'good' }, { setup });
    expect((await verify('cat ~/.m2/repository/dep', await edit('printf evil >src/a'))).stdout).toBe('download 1\n');
  });

  it('blames the change when setup fails on it alone, and still lets an agent fix it', async () => {
    const { edit, open } = await fixture({ 'src/a': 'good' }, { setup: ['grep good src/a >out'] });
    const change = await edit('printf evil >src/a');
    await expect(open({ change })).rejects.toThrow(ChangeBreaksSetupError);
    expect(await outputOf(await open({ change, hide: isEnvFile }), 'cat src/a')).toBe('evil');
  });

  it('refuses to verify, and gives the change no network, when a build cannot run without it', async () => {
    const { edit, open } = await fixture({ 'src/a': 'good' }, { setup: [`cp src/a out && ${download}`] });
    const error = await open({ change: await edit('printf evil >src/a') }).catch((thrown) => thrown);
    expect(error.constructor).toBe(SetupFailedError);
    expect(error.message).toContain('put downloads in setup commands of their own');
    expect(downloads).toBe(1);
  });
});
