import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesBelow, projectFolders } from '../bootstrap/checkout.js';

/** Written by a build without errors. */
export const fingerprintFile = (root) => join(root, 'dist', '.fingerprint');

/** A hash of all that a build reads. Times would not do: git sets them anew, and a deleted file has none. */
export function fingerprint(root) {
  const below = (folder) => filesBelow(join(root, folder), folder);
  const inputs = [
    'package.json',
    'tsconfig.json',
    ...below('infra/bundler'),
    ...projectFolders(root).flatMap((project) => [join(project, 'package.json'), ...below(join(project, 'src'))]),
  ].filter((file) => !file.endsWith('.spec.ts'));

  const hash = createHash('sha256');
  for (const file of inputs) hash.update(`\0${file}\0`).update(readFileSync(join(root, file)));
  return hash.digest('hex');
}

export function isBuilt(root) {
  const file = fingerprintFile(root);
  return existsSync(file) && readFileSync(file, 'utf8') === fingerprint(root);
}
