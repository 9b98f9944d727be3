import { hostEnvFor, temporaryFolder, writeFiles } from '@andon/testing';
import { execFileSync } from 'node:child_process';
import { realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { checkSandbox } from '../adapters';
import { explainFailure } from './installation';

it('reports the version of a working sandbox', async () => {
  expect(await checkSandbox()).toMatchObject({ ok: true, description: expect.stringMatching(/^bubblewrap \d+\.\d+/) });
});

it('works without overlays where bubblewrap has none', async () => {
  expect(await checkSandbox({ hostEnv: hostEnvFor('copy') })).toMatchObject({ ok: true, overlay: false });
});

it('says how to install a missing bubblewrap', async () => {
  const check = await checkSandbox({ hostEnv: { PATH: temporaryFolder() } });
  expect(check).toEqual({ ok: false, message: expect.stringContaining('apt-get install bubblewrap') });
});

it.each([
  ['fails', 'echo "bwrap: No permissions to create new namespace" >&2; exit 1', 'No permissions'],
  ['succeeds without starting anything', 'exit 0', 'gave no reason'],
])('refuses a bubblewrap that %s', async (_, script, cause) => {
  const PATH = temporaryFolder();
  writeFiles(PATH, { bwrap: `#!/bin/sh\n${script}\n` });
  expect(await checkSandbox({ hostEnv: { PATH } })).toEqual({ ok: false, message: expect.stringContaining(cause) });
});

it.each([
  ['darwin', 'container'],
  ['win32', 'WSL'],
] as const)('names the route on %s', async (platform, route) => {
  expect(await checkSandbox({ platform })).toEqual({ ok: false, message: expect.stringContaining(route) });
});

it.each([
  ['user.max_user_namespaces', '0'],
  ['kernel.unprivileged_userns_clone', '0'],
  ['kernel.apparmor_restrict_unprivileged_userns', '1'],
])('names %s when it is what forbids namespaces', (name, value) => {
  const message = explainFailure('bwrap: setting up uid map: Permission denied', '/bin/sh', (asked) =>
    asked === name ? value : undefined,
  );
  expect(message).toContain(`sysctl ${name}=`);
});

it('gives the AppArmor profile for the very bubblewrap that is used, as a command to paste', () => {
  const folder = realpathSync(temporaryFolder());
  const [real, link] = [join(folder, "o'brien home/bwrap"), join(folder, 'bwrap')];
  writeFiles(folder, { "o'brien home/bwrap": '' });
  symlinkSync(real, link);
  const restricted = (name: string) => (name.includes('apparmor') ? '1' : undefined);
  const message = explainFailure('bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted', link, restricted);
  const [, echo = ''] = /(echo .*) \| sudo tee/.exec(message) ?? [];
  expect(String(execFileSync('sh', ['-c', echo]))).toContain(`"${real}" flags=(unconfined) { userns, }`);
});
