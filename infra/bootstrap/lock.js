import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { SetupError } from './report.js';

const waitSeconds = 900;

/** Runs `work` under the kernel's lock on an existing file or folder. The lock ends with this process. */
export async function withLock(path, work) {
  const descriptor = openSync(path, 'r');
  try {
    const flock = spawnSync('flock', ['--wait', String(waitSeconds), '3'], { stdio: ['ignore', 2, 2, descriptor] });
    if (flock.error) throw new SetupError(`Cannot run flock (${flock.error.message}). Install util-linux.`);
    if (flock.status !== 0) throw new SetupError(`Another process has locked ${path} for ${waitSeconds} s. End it.`);
    return await work();
  } finally {
    closeSync(descriptor);
  }
}
