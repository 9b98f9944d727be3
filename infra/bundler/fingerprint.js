import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesBelow, projectFolders } from '../bootstrap/checkout.js';

export const CONSOLE = 'apps/console';

/** Each is written by a build without errors. */
export const fingerprintFile = (root) => join(root, 'dist', '.fingerprint');
export const consoleFingerprintFile = (root) => join(root, 'dist', 'console', '.fingerprint');

const below = (root, folder) => filesBelow(join(root, folder), folder);

/** Times would not do: git sets them anew, and a deleted file has none. */
function hashOf(root, sources) {
  const inputs = ['package.json', 'tsconfig.json', ...below(root, 'infra/bundler'), ...sources];
  const hash = createHash('sha256');
  for (const file of inputs.filter((name) => !name.endsWith('.spec.ts'))) {
    hash.update(`\0${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

/** A hash of all that the build of the CLI and the services reads. */
export function fingerprint(root) {
  const sourcesOf = (project) => [join(project, 'package.json'), ...below(root, join(project, 'src'))];
  const projects = projectFolders(root).filter((project) => project !== CONSOLE);
  return hashOf(root, projects.flatMap(sourcesOf));
}

/** The console takes code from the client, and only types from other projects. */
export const consoleFingerprint = (root) =>
  hashOf(
    root,
    [CONSOLE, 'libs/client/src'].flatMap((folder) => below(root, folder)),
  );

const holds = (file, hash) => existsSync(file) && readFileSync(file, 'utf8') === hash;

export const isConsoleBuilt = (root) => holds(consoleFingerprintFile(root), consoleFingerprint(root));
export const isBuilt = (root) => holds(fingerprintFile(root), fingerprint(root)) && isConsoleBuilt(root);
