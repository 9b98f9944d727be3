import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkGit, checkPrograms } from './programs';

const path = process.env.PATH;
let folder;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'andon-programs-'));
});

afterEach(() => {
  process.env.PATH = path;
  rmSync(folder, { recursive: true });
});

function program(subfolder, name, script) {
  mkdirSync(join(folder, subfolder), { recursive: true });
  writeFileSync(join(folder, subfolder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return join(folder, subfolder);
}

test('names each missing program and its remedy', async () => {
  process.env.PATH = folder;
  expect(await checkPrograms()).toEqual([
    { name: 'postgres', ok: false, detail: expect.stringMatching(/not on PATH.*andon doctor --install/) },
    { name: 'nats-server', ok: false, detail: expect.stringMatching(/not on PATH.*andon doctor --install/) },
    { name: 'git', ok: false, detail: expect.stringMatching(/not on PATH.*package manager/) },
  ]);
});

test("gives the versions of this machine's programs", async () => {
  const found = { ok: true, detail: expect.stringMatching(/^\d+\.\d+/) };
  expect(await checkPrograms()).toMatchObject([found, found, found]);
});

test('tells a program that is too old from one that does not run', async () => {
  program('bin', 'postgres', 'echo "libicu.so.72 is missing" >&2; exit 127');
  process.env.PATH = program('bin', 'nats-server', 'echo "nats-server: v2.7.4"');
  const [postgres, nats] = await checkPrograms();
  expect(postgres).toMatchObject({ ok: false, detail: expect.stringContaining('does not run: libicu.so.72') });
  expect(nats).toMatchObject({ ok: false, detail: expect.stringContaining('2.7.4, and Andon needs 2.9 or later') });
});

test('takes the newest copy on PATH', async () => {
  const copies = ['2.7.4', '2.10.1', '2.9.10'].map((version) => program(version, 'nats-server', `echo v${version}`));
  process.env.PATH = copies.join(':');
  expect((await checkPrograms())[1]).toEqual({ name: 'nats-server', ok: true, detail: '2.10.1' });
});

test.each([
  ['2.25.1', false, false],
  ['2.34.1', true, false],
  ['2.37.7', true, false],
  ['2.38.0', true, true],
  ['3.0.0', true, true],
])('takes git %s for local runs: %s, and for delivery: %s', async (version, ...expected) => {
  // Git is run by its name, so a newer copy further on is of no use.
  const copies = [version, '2.50.0'].map((each) => program(each, 'git', `echo git version ${each}`));
  process.env.PATH = copies.join(':');
  const checks = await Promise.all([checkGit({ delivers: false }), checkPrograms().then((all) => all[2])]);
  expect(checks.map(({ ok }) => ok)).toEqual(expected);
});
