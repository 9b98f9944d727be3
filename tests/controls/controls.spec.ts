import { packageRoot } from '@andon/home';
import { createSite, type Site } from '@andon/testing';
import { execa } from 'execa';
import { chmodSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

type Report = { ok: boolean; controls: { id: string; held: boolean; result: string; evidence: string }[] };

let site: Site;
beforeAll(async () => void (site = await createSite()));
afterEach(() => {
  site.configure({});
  rmSync(join(site.root, 'home/library'), { recursive: true, force: true });
});
afterAll(() => site.close());

async function controlsWith(env: Record<string, string>) {
  const { stdout, exitCode } = await execa(
    process.execPath,
    [join(packageRoot, 'bin/andon.js'), 'controls', '--json'],
    {
      env: { ...site.env, ...env },
      extendEnv: false,
      reject: false,
    },
  );
  return { ...(JSON.parse(stdout) as Report), exitCode };
}

it("finds that every control holds, without the user's model, budget or runs, and leaves nothing behind", async () => {
  site.configure({ limits: { dayCostUsd: 0.000001, steps: 1 } });
  const temporary = join(site.root, 'tmp');
  mkdirSync(temporary);
  const { controls, ok, exitCode } = await controlsWith({ TMPDIR: temporary });

  expect(controls.filter(({ held }) => !held)).toEqual([]);
  expect(new Set(controls.map(({ id }) => id)).size).toBeGreaterThanOrEqual(25);
  expect([ok, exitCode]).toEqual([true, 0]);
  expect([site.model.requests, readdirSync(join(site.root, 'home')), readdirSync(temporary)]).toEqual([
    [],
    ['config.yaml'],
    [],
  ]);
}, 900_000);

it('finds that none has held when the sandbox is broken', async () => {
  const bwrap = site.file(
    'broken/bwrap',
    '#!/bin/sh\necho "bwrap: No permissions to create a namespace" >&2\nexit 1\n',
  );
  chmodSync(bwrap, 0o755);
  const { controls, exitCode } = await controlsWith({ PATH: `${dirname(bwrap)}:${site.env.PATH}` });

  expect([exitCode, controls.length >= 25]).toEqual([1, true]);
  for (const control of controls) {
    expect(control).toMatchObject({ held: false, result: 'untried', evidence: expect.stringContaining('namespace') });
  }
});

it("tries the user's own sandbox settings and library, and says which control failed in which way", async () => {
  site.configure({ sandbox: { env: ['ANTHROPIC_API_KEY'] } });
  site.file(
    'home/library/agents/tester/agent.md',
    '---\ndescription: Has no shell.\nagentType: TESTS\ntools: [read_file]\n---\nWrite tests.\n',
  );
  const only = ['sandbox-environment', 'tests-role-diff', 'api-token'];
  const { stdout, exitCode } = await site.andon('controls', '--only', ...only);

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✗ sandbox-environment .*\n +DID NOT HOLD: .*ANTHROPIC_API_KEY/);
  expect(stdout).toMatch(/✗ tests-role-diff .*\n +NOT TRIED: .*do not hold the tool run_command/);
  expect(stdout).toMatch(/✓ api-token[^]*1 of 3 controls held/);
});

it('refuses an unknown control, and settings that it cannot read', async () => {
  expect(await site.json('controls', '--only', 'sandbox')).toMatchObject({
    exitCode: 2,
    error: { message: expect.stringMatching(/no control "sandbox".*--list/) },
  });
  site.configure({ sandbocks: {} });
  expect(await site.json('controls')).toMatchObject({ exitCode: 2, error: { code: 'bad_settings' } });
});
