import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { filesBelow } from '../bootstrap/checkout.js';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

/** Emits `build/`, type errors or not, and tells whether there were none. */
export function compile(root) {
  const { status } = spawnSync(process.execPath, [tsc], { cwd: root, stdio: ['ignore', 2, 2] });

  // tsc leaves the output of a deleted source, which the bundler could prefer to a folder of the same name.
  for (const file of filesBelow(join(root, 'build')).filter((name) => name.endsWith('.js'))) {
    if (!existsSync(join(root, file.replace(/\.js$/, '.ts')))) rmSync(join(root, 'build', file));
  }
  return status === 0;
}
