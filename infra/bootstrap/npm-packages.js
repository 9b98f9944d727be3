import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './checkout.js';
import { say, SetupError } from './report.js';

// npm hands its own options to scripts as variables, and `npm install --global` from git must not make these global.
const inThisFolder = ['--global=false', '--location=project', '--install-links=false', '--dry-run=false'];

function npm(root, args) {
  const result = spawnSync('npm', [...args, ...inThisFolder, '--loglevel=error'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  if (result.error) throw new SetupError(`Cannot run npm (${result.error.message}). Install it beside Node.`);
  if (result.status !== 0) throw new SetupError(`npm ${args[0]} failed. Fix the cause above and try again.`);
}

/** Whether node_modules holds what the lockfile names. npm lists what it installed once it has finished. */
export function hasNpmPackages(root, { forTests }) {
  const listFile = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(listFile)) return false;
  const installed = readJson(listFile).packages;
  return Object.entries(readJson(join(root, 'package-lock.json')).packages)
    .filter(([path, locked]) => path.startsWith('node_modules/') && !locked.optional)
    .filter(([, locked]) => forTests || !(locked.dev || locked.devOptional))
    .every(([path, locked]) => path in installed && installed[path].version === locked.version);
}

/** The packages of the tests are several times the size of the rest, so a user goes without them. */
export function installNpmPackages(root, { forTests }) {
  if (hasNpmPackages(root, { forTests })) return;
  say(`Installing the npm packages of package-lock.json into ${join(root, 'node_modules')}`);
  // `npm ci` would first delete node_modules, from under an Andon that may be running.
  const command = existsSync(join(root, 'node_modules')) ? ['install', '--no-save'] : ['ci'];
  // npm removes what it is told to omit.
  const dev = forTests || existsSync(join(root, 'node_modules', 'jest')) ? '--include=dev' : '--omit=dev';
  npm(root, [...command, dev, '--include=optional', '--ignore-scripts', '--no-audit']);

  // npm 10 does not know allowScripts, so the list is applied here.
  const { allowScripts } = readJson(join(root, 'package.json'));
  npm(root, ['rebuild', ...Object.keys(allowScripts).filter((name) => allowScripts[name])]);
}
