import { codeOf, EXIT, Refusal } from '@andon/home';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';

export interface Lock {
  /** A child that inherits this descriptor holds the lock too. */
  fd: number;
  release(): void;
}

const TAKEN = 75;

function lockOn(fd: number): Lock {
  let held = true;
  return {
    fd,
    release(): void {
      if (held) closeSync(fd);
      held = false;
    },
  };
}

/**
 * A kernel lock, which ends with its holder and so is never stale. Node has no call for it: `flock` takes it on a
 * descriptor of ours, where it stays after `flock` has gone. Undefined when another holder outlasts the wait.
 */
export async function tryLock(file: string, kind: 'shared' | 'exclusive', waitSeconds = 0): Promise<Lock | undefined> {
  const lock = lockOn(openSync(file, 'a+', 0o600));
  const options = [`--${kind}`, `--timeout=${waitSeconds}`, `--conflict-exit-code=${TAKEN}`];
  try {
    const flock = spawn('flock', [...options, '3'], { stdio: ['ignore', 'ignore', 'ignore', lock.fd] });
    const [exitCode] = (await once(flock, 'exit')) as [number | null];
    if (exitCode === 0) return lock;
    if (exitCode !== TAKEN) throw new Error(`${file} cannot be locked. Keep ANDON_HOME on a local disk.`);
  } catch (error) {
    lock.release();
    if (codeOf(error) !== 'ENOENT') throw error;
    throw new Refusal('program_missing', 'The program flock is not on the PATH. Install util-linux.');
  }
  lock.release();
  return undefined;
}

const TIMEOUT_SECONDS = 180;

export async function takeLock(file: string, kind: 'shared' | 'exclusive'): Promise<Lock> {
  const lock = await tryLock(file, kind, TIMEOUT_SECONDS);
  if (lock) return lock;
  throw new Refusal(
    'stack_locked',
    `Another andon command has held ${file} for ${TIMEOUT_SECONDS} seconds. End it, or resume it if it is suspended.`,
    EXIT.failed,
  );
}
