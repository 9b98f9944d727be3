import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import which from 'which';
import { SandboxUnavailableError } from '../../command';

export function findBubblewrap(hostEnv: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  if (platform !== 'linux') {
    const route = platform === 'win32' ? 'WSL 2' : 'a Linux container or virtual machine';
    throw new SandboxUnavailableError(`The sandbox needs Linux. Run Andon inside ${route}.`);
  }
  const bwrap = which.sync('bwrap', { path: hostEnv.PATH || '/usr/bin', nothrow: true });
  if (bwrap) return bwrap;
  throw new SandboxUnavailableError(
    'The sandbox needs bubblewrap, and `bwrap` is not on PATH. Install it: `sudo apt-get install bubblewrap`.',
  );
}

const sizing = new Map<string, boolean>();

/** Releases before 0.7 cannot, and the watchdog alone then bounds a tmpfs. */
export function canSizeTmpfs(bwrap: string): boolean {
  if (!sizing.has(bwrap)) sizing.set(bwrap, /--size\b/.test(spawnSync(bwrap, ['--help'], { encoding: 'utf8' }).stdout));
  return sizing.get(bwrap) === true;
}

function kernelSetting(name: string): string | undefined {
  const file = `/proc/sys/${name.replaceAll('.', '/')}`;
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

/** Turns bubblewrap's complaint into a message with the cause and the remedy. */
export function explainFailure(stderr: string, bwrap: string, setting = kernelSetting): string {
  return `The sandbox could not start (${stderr.trim() || 'bwrap gave no reason'}). ${remedy(stderr, bwrap, setting)}`;
}

/** A profile names a program by its real path, and the bubblewrap that Andon unpacks is not where Ubuntu's own looks. */
function appArmorRemedy(bwrap: string): string {
  const profile = `abi <abi/4.0>, profile andon-bwrap "${realpathSync(bwrap)}" flags=(unconfined) { userns, }`;
  const file = '/etc/apparmor.d/andon-bwrap';
  return (
    'AppArmor restricts user namespaces, as on Ubuntu from 24.04 on. Give bubblewrap a profile, which takes root once:\n' +
    `  echo '${profile.replaceAll("'", `'\\''`)}' | sudo tee ${file}\n  sudo apparmor_parser --replace ${file}\n` +
    'Or lift the restriction for every program: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.'
  );
}

function remedy(stderr: string, bwrap: string, setting: typeof kernelSetting): string {
  if (/find source path/.test(stderr)) return 'Check that every folder in `sandbox.mounts` exists and is readable.';
  if (!/namespace|uid map|RTM_NEW|not permitted|permission denied/i.test(stderr)) {
    return 'Check that the disk has room and that bubblewrap is release 0.4 or later.';
  }
  if (setting('user.max_user_namespaces') === '0') {
    return 'User namespaces are off. Turn them on: `sudo sysctl user.max_user_namespaces=15000`.';
  }
  if (setting('kernel.unprivileged_userns_clone') === '0') {
    return 'User namespaces are off. Turn them on: `sudo sysctl kernel.unprivileged_userns_clone=1`.';
  }
  if (setting('kernel.apparmor_restrict_unprivileged_userns') === '1') return appArmorRemedy(bwrap);
  return (
    'This system does not let Andon create user namespaces. In Docker, add `--security-opt seccomp=unconfined ' +
    '--security-opt apparmor=unconfined --security-opt systempaths=unconfined`.'
  );
}
