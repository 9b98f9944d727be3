import { createSite, eventually, type Site } from '@andon/testing';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { andonWith, heard, processesIn } from './observe';

let site: Site;
beforeAll(async () => (site = await createSite()));
afterAll(() => site.close());

describe('demo', () => {
  function demo(name: string, ...args: string[]) {
    const TMPDIR = join(site.root, name);
    mkdirSync(TMPDIR);
    const env = { TMPDIR, ANDON_URL: site.model.url, ANDON_DATABASE_URL: 'unusable' };
    return { folder: TMPDIR, command: andonWith(site, { env }, 'demo', ...args) };
  }

  it("fails verification once and shows the fix, without the user's settings, and leaves nothing", async () => {
    const { folder, command } = demo('whole');
    const { exitCode, stdout, stderr } = await command;

    expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/scripted and free.*✗ verify.*✓ verify #2/s)]);
    expect(stdout).toContain('+  const pages = Math.ceil(');
    expect(site.model.requests).toEqual([]);
    expect(existsSync(join(site.root, 'home/servers'))).toBe(false);
    expect([readdirSync(folder), processesIn(folder)]).toEqual([[], []]);
  });

  it.each(['SIGINT', 'SIGKILL'] as const)('leaves no process after %s', async (signal) => {
    const { folder, command } = demo(signal, '--json');
    const said = heard(command.stderr);
    await eventually(() => said().includes('prepare'));
    command.kill(signal);
    expect((await command).exitCode).toBe(signal === 'SIGINT' ? 130 : undefined);
    await eventually(() => processesIn(folder).length === 0);
  });
});

describe('init', () => {
  it('writes a valid file at the root, and replaces one only when forced', async () => {
    const repo = site.repo({ 'andon.yaml': null });
    const inside = (...args: string[]) => andonWith(site, { cwd: join(repo, 'src') }, ...args);
    expect(JSON.parse((await inside('init', '--json')).stdout)).toMatchObject({ verify: ['npm test'] });
    expect((await inside('check')).stdout).toContain('andon.yaml is valid');

    const file = site.file(join(repo, 'andon.yaml'), '# Mine\n');
    expect(await inside('init')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--force') });
    expect(readFileSync(file, 'utf8')).toBe('# Mine\n');
    await inside('init', '--force');
    expect(readFileSync(file, 'utf8')).toContain('npm test');
  });

  it('refuses a folder that is not a repository', async () => {
    expect(await site.andon('init')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('git init') });
  });
});

describe('check', () => {
  it('gives file, line and cause', async () => {
    const file = site.file('draft/andon.yaml', 'setup: []\nverfy: []\n');
    expect(await site.andon('check', file)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`${file}:2: `),
    });
    expect(await site.json('check', file)).toMatchObject({ ok: false, problems: [{ file, line: 2 }] });
  });

  it('does not pass a folder with nothing to check', async () => {
    mkdirSync(join(site.root, 'empty'));
    expect(await site.json('check', 'empty')).toMatchObject({ exitCode: 2, ok: false, checked: [] });
  });
});

describe('doctor', () => {
  it('tries everything, calls no model and leaves no server running', async () => {
    const { exitCode, checks } = await site.json<any>('doctor');
    expect(checks.filter(({ ok }: any) => ok).map(({ name }: any) => name)).toEqual(
      'postgres nats-server git disk sandbox configuration executor browser database bus'.split(' '),
    );
    expect([exitCode, site.model.requests, processesIn(join(site.root, 'home'))]).toEqual([0, [], []]);
  });

  it('says how to fix each fault', async () => {
    const env = { ANTHROPIC_API_KEY: undefined, ANDON_NATS_URL: 'not a url' };
    const { exitCode, stdout } = await andonWith(site, { env }, 'doctor');
    expect(exitCode).toBe(2);
    expect(stdout.match(/^✗ .*/gm)).toEqual([
      expect.stringMatching(/executor.*ANTHROPIC_API_KEY/),
      expect.stringMatching(/bus.*ANDON_NATS_URL.*unset it/),
    ]);
  });
});
