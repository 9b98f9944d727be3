import { createSite, eventually, type Site, TICKET } from '@andon/testing';
import { execa } from 'execa';
import { chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { andonWith, heard, processesIn, statusOf } from './observe';

let site: Site;
let home: string;
beforeAll(async () => {
  site = await createSite();
  home = join(site.root, 'home');
});
afterEach(async () => {
  await site.andon('down');
  site.configure({});
  await eventually(() => processesIn(home).length === 0);
});
afterAll(() => site.close());

const otherKey = { env: { ANTHROPIC_API_KEY: 'another-key' } };

async function startEndlessRun() {
  site.play({ TRIAGE: [[{ hang: true }]] });
  return site.json('run', TICKET, '--repo', site.repo(), '--detach');
}

describe('a stack that a command started', () => {
  it('is one stack for eight commands at once, private and on loopback', async () => {
    const results = await Promise.all(Array.from({ length: 8 }, () => site.andon('runs', '--json')));
    expect(results.map(({ exitCode, stdout }) => [exitCode, stdout])).toEqual(Array(8).fill([0, '[]']));
    expect(results.filter(({ stderr }) => stderr.includes('Starting'))).toHaveLength(1);

    const { url, token, services } = await statusOf(site);
    expect(services.map(({ replicas }: any) => replicas)).toEqual(Array(12).fill(1));
    expect(new URL(url).hostname).toBe('127.0.0.1');
    const modes = ['', 'token', 'stack/stack.json', 'stack.log'].map((name) => statSync(join(home, name)).mode & 0o777);
    expect(modes).toEqual([0o700, 0o600, 0o600, 0o600]);
    expect((await site.andon('status')).stdout).not.toContain(token);

    const remote = (ANDON_TOKEN: string) =>
      andonWith(site, { env: { ANDON_URL: `${url}/`, ANDON_TOKEN, ANDON_HOME: join(site.root, 'unused') } }, 'runs');
    expect(await remote(token)).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^No runs yet/) });
    expect(await remote('wrong')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('refused the token') });
  });

  it('restarts when idle if credentials or settings changed, and is kept while busy', async () => {
    await site.andon('runs');
    const first = await statusOf(site);
    expect((await andonWith(site, otherKey, 'runs')).stderr).toContain('Restarting');
    const second = await statusOf(site);
    expect(second.pid).not.toBe(first.pid);
    expect(second.token).toBe(first.token);

    const run = await startEndlessRun();
    const busy = await statusOf(site);
    site.configure({ limits: { steps: 50 } });
    expect((await site.andon('runs')).stderr).toMatch(/config\.yaml changed.*busy/);
    expect((await site.andon('up', '--detach')).stderr).toMatch(/busy.*andon down/);
    expect((await statusOf(site)).pid).toBe(busy.pid);

    await site.andon('cancel', run.id);
    expect((await site.andon('runs')).stderr).toMatch(/Restarting.*config\.yaml/);
  });

  it('stops by itself when idle, but not under a run or one that is being submitted', async () => {
    // This git holds the upload of the base back for as long as the file `held` exists.
    const held = join(site.root, 'held');
    const git = site.file(
      'slow/git',
      `#!/bin/sh
case "$*" in *pack-objects*) touch ${held}; while [ -e ${held} ]; do sleep 0.1; done ;; esac
PATH=\${PATH#*:} exec git "$@"
`,
    );
    chmodSync(git, 0o755);
    const env = { ANDON_IDLE_SECONDS: '1', PATH: `${dirname(git)}:${site.env.PATH}` };
    site.play({ TRIAGE: [[{ hang: true }]] });
    const submitting = andonWith(site, { env }, 'run', TICKET, '--repo', site.repo(), '--detach');
    await eventually(() => existsSync(held));
    const { pid } = await statusOf(site);
    expect((await andonWith(site, otherKey, 'runs')).stderr).toContain('busy');
    await sleep(2500);

    rmSync(held);
    const { exitCode, stdout: id } = await submitting;
    expect(exitCode).toBe(0);
    await sleep(2500);
    expect((await statusOf(site)).pid).toBe(pid);

    await andonWith(site, { env }, 'cancel', id);
    await eventually(() => processesIn(home).length === 0);
    expect(readFileSync(join(home, 'stack.log'), 'utf8')).toContain('Stopping: idle');
  });
});

describe('up', () => {
  it('stays up, and is not restarted by a shell that lacks its credentials', async () => {
    const up = await andonWith(site, { env: { ANDON_IDLE_SECONDS: '0.2' } }, 'up', '--detach', '--json');
    const { pid, url } = JSON.parse(up.stdout);
    await sleep(1000);
    expect((await andonWith(site, { env: { ANTHROPIC_API_KEY: undefined } }, 'runs')).stderr).toContain('shell lacks');
    expect(await site.json('up', '--detach')).toMatchObject({ exitCode: 0, pid, url });
  });

  it('names a port that is taken, and leaves nothing running', async () => {
    const { exitCode, stderr } = await site.andon('up', '--detach', '--port', new URL(site.model.url).port);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^Port \d+ is taken/)]);
    await eventually(() => processesIn(home).length === 0);
  });

  it('names an outside server that does not answer, without its password', async () => {
    const env = { ANDON_DATABASE_URL: `postgres://andon:hunter2@localhost/andon?host=${site.root}` };
    const { exitCode, stderr } = await andonWith(site, { env }, 'up', '--detach');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('ANDON_DATABASE_URL cannot be used')]);
    expect(stderr).not.toContain('hunter2');
  });

  it('shares a run with services in their own processes', async () => {
    const up = site.andon('up', '--without', 'reviewer', 'api');
    await eventually(heard(up.stdout));
    expect((await site.andon('runs')).stderr).toContain('andon service api');

    const services = ['reviewer', 'api'].map((name) => site.andon('service', name));
    for (const said of services.map(({ stderr }) => heard(stderr))) await eventually(() => said().includes('is up'));
    expect(await site.run(site.repo())).toMatchObject({ status: 'ready' });

    const before = await site.andon('runs', '--json');
    expect((await site.andon('service', 'engine', '--rebuild')).stdout).toMatch(/^Rebuilt the read models of \d+ run/);
    expect((await site.andon('runs', '--json')).stdout).toBe(before.stdout);

    services[0]!.kill('SIGTERM');
    expect((await services[0]!).exitCode).toBe(0);
    up.kill('SIGINT');
    expect((await up).exitCode).toBe(0);
    expect(await services[1]).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('has ended') });
  });

  it('ends when its home is removed', async () => {
    await site.andon('up', '--detach');
    rmSync(join(home, 'stack'), { recursive: true });
    await eventually(() => processesIn(home).length === 0);
  });
});

it('never signals a process that has the id of a dead stack', async () => {
  await site.andon('up', '--detach');
  const file = join(home, 'stack/stack.json');
  const record = JSON.parse(readFileSync(file, 'utf8'));
  process.kill(record.pid, 'SIGKILL');

  const bystander = execa('cat');
  writeFileSync(file, JSON.stringify({ ...record, pid: bystander.pid }));
  expect(await statusOf(site)).toMatchObject({ running: false });
  expect(await site.json('down')).toEqual({ exitCode: 0, stopped: false });
  bystander.stdin.end();
  expect((await bystander).exitCode).toBe(0);
});
