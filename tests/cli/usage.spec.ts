import { version } from '@andon/home';
import { createSite, type Site } from '@andon/testing';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const COMMANDS =
  'demo init run agent runs show diff logs wait checkout events answer retry cancel up down status service fleet doctor check controls library backup restore token session credentials audit stats eval scores';

let site: Site;
beforeAll(async () => (site = await createSite()));
afterAll(() => site.close());
afterEach(() => expect(existsSync(join(site.root, 'home/servers'))).toBe(false));

it('lists every command when given none', async () => {
  const { exitCode, stdout } = await site.andon();
  expect(exitCode).toBe(0);
  expect([...stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name)).toEqual([...COMMANDS.split(' '), 'help']);
});

it('prints its version', async () => {
  expect(await site.andon('--version')).toMatchObject({ exitCode: 0, stdout: version });
});

it.each(COMMANDS.split(' '))('gives help with an example for %s', async (name) => {
  const { exitCode, stdout } = await site.andon(name, '--help');
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(new RegExp(`^Usage: andon ${name}[^]*Examples?:\\n {2}\\$ .*andon ${name}`));
  expect(stdout.includes('--json')).toBe(!['service', 'fleet'].includes(name));
});

it.each([
  [['rnu'], /Unknown command 'rnu'.*run/],
  [['show'], /Missing required argument 'run'.*andon show --help/],
  [['show', '../status'], /no run "\.\.\/status"/],
  [['show', ''], /no run ""/],
  [['runs', '--status', 'done'], /no status "done".*needs_human/],
  [['runs', '--limit', '0'], /whole number from 1/],
  [['run', 'Fix it', '--repo', ''], /Give a value/],
  [['answer', 'run-1', ' '], /answer is empty/],
  [['up', '--port', '70000'], /0 to 65535/],
  [['up', '--without', 'reviwer'], /no service "reviwer".*reviewer/],
  [['service', 'coder', '--rebuild'], /Only the engine/],
  [['service', 'coder'], /andon up --without.*ANDON_DATABASE_URL/],
  [['host', '{}'], /internal/],
])('refuses %j in one line, with exit code 2', async (args, message) => {
  const { exitCode, stdout, stderr } = await site.andon(...args);
  expect({ exitCode, stdout, lines: stderr.split('\n').length }).toEqual({ exitCode: 2, stdout: '', lines: 1 });
  expect(stderr).toMatch(message);
});

it('gives an error as JSON too when JSON was asked for', async () => {
  expect(await site.json('show', '!')).toMatchObject({ exitCode: 2, error: { code: 'unknown_run' } });
});

it('starts no stack for status or down', async () => {
  expect(await site.json('status')).toMatchObject({ exitCode: 0, running: false, url: null, token: null });
  expect(await site.json('down')).toEqual({ exitCode: 0, stopped: false });
});
