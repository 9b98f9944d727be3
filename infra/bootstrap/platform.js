import { SetupError } from './report.js';

const routes = {
  win32: 'Run Andon inside WSL 2 (`wsl --install -d Debian`) or in a Linux container.',
  darwin: 'Run Andon in a Linux virtual machine (Lima, OrbStack, UTM) or in a Linux container.',
};

export function requireLinux(platform = process.platform) {
  if (platform === 'linux') return;
  const route = routes[platform] ?? 'Run Andon in a Linux virtual machine or container.';
  throw new SetupError(`Andon's sandbox needs Linux, and this system is ${platform}. ${route}`);
}

export function requireNode(version = process.versions.node) {
  const [major, minor] = version.split('.').map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return;
  throw new SetupError(`Andon needs Node 20.19 or later, and this is ${version}. Install one from https://nodejs.org.`);
}
