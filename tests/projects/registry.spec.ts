import { createSite, eventually, fixTotal, shell, type Site, temporaryFolder, writeFiles, wrote } from '@andon/testing';
import { execa } from 'execa';
import getPort from 'get-port';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

// The last release for Node 20. It is large and only this test needs it, so it is not among the project's packages.
const VERDACCIO = 'verdaccio@6.8.0';

let server: ReturnType<typeof execa>;
let site: Site;
let url: string;
let token: string;
let files: Record<string, string>;

async function startRegistry() {
  const folder = temporaryFolder();
  const config = {
    storage: './storage',
    auth: { htpasswd: { file: './htpasswd' } },
    packages: { '**': { access: '$authenticated', publish: '$authenticated' } },
    web: { enable: false },
  };
  writeFiles(folder, { 'package.json': '{}', 'config.yaml': JSON.stringify(config) });
  await execa('npm', ['install', '--ignore-scripts', '--no-audit', '--prefer-offline', VERDACCIO], { cwd: folder });
  url = `http://127.0.0.1:${await getPort()}/`;
  const argv = ['node_modules/verdaccio/bin/verdaccio', '--config', 'config.yaml', '--listen', url];
  server = execa(process.execPath, argv, { cwd: folder, reject: false });
  await eventually(() => fetch(`${url}-/ping`).catch(() => undefined));
  const signUp = await fetch(`${url}-/user/org.couchdb.user:shop`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ name: 'shop', password: 'password-of-the-test' }),
  });
  ({ token } = (await signUp.json()) as { token: string });
}

/** Publishes a package, and gives the files of a project that has locked it. */
async function projectFiles() {
  const [library, project] = [temporaryFolder(), temporaryFolder()];
  const npmrc = `@team:registry=${url}\n${url.replace('http:', '')}:_authToken=\${TEAM_TOKEN}\n`;
  const npm = (cwd: string, ...args: string[]) =>
    execa('npm', [...args, '--no-audit', '--cache', temporaryFolder()], { cwd, env: { TEAM_TOKEN: token } });
  writeFiles(library, {
    '.npmrc': npmrc,
    'package.json': '{ "name": "@team/vat", "version": "1.0.0" }',
    'index.js': 'exports.rate = 19;',
  });
  await npm(library, 'publish');
  writeFiles(project, { '.npmrc': npmrc, 'package.json': '{ "name": "shop", "private": true }' });
  await npm(project, 'install', '--package-lock-only', '--no-omit-lockfile-registry-resolved', '@team/vat');
  const read = (name: string) => [name, readFileSync(join(project, name), 'utf8')];
  return {
    ...Object.fromEntries(['.npmrc', 'package.json', 'package-lock.json'].map(read)),
    '.gitignore': 'node_modules\n',
    'andon.yaml': 'setup: [npm ci --no-audit, env]\nverify: [node --test]\n',
    'test/vat.test.js': "require('node:assert').strictEqual(require('@team/vat').rate, 19);\n",
  };
}

beforeAll(async () => {
  await startRegistry();
  files = await projectFiles();
  site = await createSite({}, { TEAM_TOKEN: token });
}, 400_000);

afterAll(async () => {
  server?.kill();
  await Promise.all([server, site?.close()]);
});

it('names the host and the setting while the registry is not configured', async () => {
  const run = await site.run(site.repo(files));
  expect(run.reason?.code).toBe('setup_failed');
  expect(run.reason?.message).toContain(`add "${new URL(url).host}" to \`sandbox.setupHosts\``);
}, 300_000);

it('installs a package from a registry that wants a token, and keeps the token from every file and agent', async () => {
  expect((await fetch(`${url}@team%2fvat`)).status).toBe(401);
  site.configure({ sandbox: { registries: [{ url, tokenEnv: 'TEAM_TOKEN' }] } });
  const repo = site.repo(files);
  const look = shell('env; cat .npmrc ~/.npmrc node_modules/.package-lock.json node_modules/@team/vat/index.js');
  const run = await site.run(repo, { IMPLEMENT: [[look, ...fixTotal(), wrote()]] });

  expect(run).toMatchObject({ status: 'ready' });
  const told = site.model.requests.map(({ text }) => text).join();
  expect(told).toContain('exports.rate = 19');
  expect(told).toContain(`${url}@team/vat/-/vat-1.0.0.tgz`);
  expect(told).not.toContain(token);
  await site.andon('down');
  const search = await execa('grep', ['-rlF', '-D', 'skip', '-e', token, site.root], { reject: false });
  expect(search).toMatchObject({ exitCode: 1, stdout: '' });
}, 300_000);
