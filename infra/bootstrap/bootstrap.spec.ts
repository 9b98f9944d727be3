import { execa } from 'execa';
import { chmodSync, symlinkSync, cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import which from 'which';
import { consoleFingerprint, fingerprint } from '../bundler/fingerprint.js';
import { checkout, readJson } from './checkout.js';
import { hasNpmPackages } from './npm-packages.js';
import { extendPath } from './path.js';
import { requireLinux, requireNode } from './platform.js';

let root;

function write(path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), typeof content === 'string' ? content : JSON.stringify(content));
}

beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'andon-bootstrap-')));
});

afterEach(() => rmSync(root, { recursive: true }));

test.each([
  ['darwin', /sandbox needs Linux.*container/],
  ['win32', /sandbox needs Linux.*WSL/],
])('names the route to Linux on %s', (platform, message) => {
  expect(() => requireLinux(platform)).toThrow(message);
});

test('refuses a Node before 20.19', () => {
  for (const version of ['18.20.4', '20.18.3']) expect(() => requireNode(version)).toThrow('needs Node 20.19');
  for (const version of ['20.19.0', '22.1.0']) expect(() => requireNode(version)).not.toThrow();
});

test("puts the user's own programs first on PATH, and adds its folders once", () => {
  const env = { PATH: '/opt/mine:/usr/bin' };
  extendPath(env);
  const once = env.PATH;
  extendPath(env);
  expect(once).toMatch(/^\/opt\/mine:\/usr\/bin:.*\.local\/lib\/andon\/bin$/);
  expect(env.PATH).toBe(once);
});

test('notices npm packages that are absent, unfinished or of another version', () => {
  const other = { version: '1.0.0', optional: true };
  write('package-lock.json', { packages: { '': {}, 'node_modules/a': { version: '2.0.0' }, 'node_modules/b': other } });
  const withInstalled = (packages) => {
    write('node_modules/.package-lock.json', { packages });
    return hasNpmPackages(root, { forTests: false });
  };
  expect(hasNpmPackages(root, { forTests: false })).toBe(false);
  expect(withInstalled({})).toBe(false);
  expect(withInstalled({ 'node_modules/a': { version: '1.0.0' } })).toBe(false);
  expect(withInstalled({ 'node_modules/a': { version: '2.0.0' } })).toBe(true);
});

test('asks for development packages only for the tests', () => {
  write('package-lock.json', { packages: { 'node_modules/jest': { version: '1.0.0', dev: true } } });
  write('node_modules/.package-lock.json', { packages: {} });
  expect([false, true].map((forTests) => hasNpmPackages(root, { forTests }))).toEqual([true, false]);
});

test('names what is missing on a system without apt', async () => {
  const script = "await (await import('./infra/bootstrap/programs.js')).installPrograms()";
  const options = { cwd: checkout, env: { PATH: root }, reject: false };
  const { stderr } = await execa(process.execPath, ['--input-type=module', '-e', script], options);
  expect(stderr).toMatch(
    /needs PostgreSQL 14 or later, pg_dump 14 or later, nats-server 2.9 or later, bubblewrap, and .*package manager/,
  );
});

test('says where to get a nats-server that apt lacks, and still tries the programs after it', async () => {
  write('apt-get', '#!/bin/sh\ncase "$*" in *install*) echo "E: Unable to locate package" >&2; exit 100; esac\n');
  chmodSync(join(root, 'apt-get'), 0o755);
  symlinkSync(which.sync('flock'), join(root, 'flock'));
  const script = `const { SERVERS } = await import('./infra/bootstrap/catalogue.js');
    await (await import('./infra/bootstrap/programs.js')).installPrograms(SERVERS.slice(2))`;
  const options = { cwd: checkout, env: { PATH: root, HOME: root }, reject: false };
  const { stderr } = await execa(process.execPath, ['--input-type=module', '-e', script], options);
  expect(stderr).toMatch(/Unable to locate.*\n.*Ubuntu 22.04.*releases.\n.*Unable to locate/);
});

describe('npm start in a checkout that is set up', () => {
  const npmStart = (...args) =>
    execa('npm', ['--silent', '--prefix', root, 'start', ...args], { cwd: join(root, 'work'), reject: false });

  beforeEach(() => {
    for (const path of ['bin', 'infra/bootstrap', 'infra/bundler', 'tsconfig.json']) {
      cpSync(join(checkout, path), join(root, path), { recursive: true });
    }
    const { scripts } = readJson(join(checkout, 'package.json'));
    write('package.json', { type: 'module', workspaces: [], scripts });
    for (const path of ['package-lock.json', 'node_modules/.package-lock.json']) write(path, { packages: {} });
    write('work/.keep', '');
    write(
      'dist/main.js',
      `console.log(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd(), path: process.env.PATH }));
       process.exitCode = 3;`,
    );
    write('dist/.fingerprint', fingerprint(root));
    write('dist/console/.fingerprint', consoleFingerprint(root));
  });

  test('runs the demo by default', async () => {
    expect(JSON.parse((await npmStart()).stdout).args).toEqual(['demo']);
  });

  test("passes on the arguments, the user's folder and PATH, and the exit code", async () => {
    const args = ['run', '--repo', '.', 'the "export" costs $5; it\'s slow'];
    const { stdout, stderr, exitCode } = await npmStart('--', ...args);
    expect([exitCode, stderr]).toEqual([3, '']);
    expect(JSON.parse(stdout)).toMatchObject({
      args,
      cwd: join(root, 'work'),
      path: expect.not.stringContaining(root),
    });
  });
});
