import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This module sits at one depth in a checkout and at another in the bundle.
function findRoot(folder: string): string {
  if (existsSync(join(folder, 'bin', 'andon.js'))) return folder;
  if (dirname(folder) === folder) throw new Error('This installation of Andon has no bin/andon.js. Install it again.');
  return findRoot(dirname(folder));
}

/** The folder that holds `bin/`, `library/` and `package.json`. */
export const packageRoot: string = findRoot(dirname(fileURLToPath(import.meta.url)));

export const version: string = (
  JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')) as { version: string }
).version;
