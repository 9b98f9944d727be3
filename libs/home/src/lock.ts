import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, statSync } from 'node:fs';
import { codeOf, EXIT, Refusal } from './refusal';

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
 * A kernel lock on a file or folder, which ends with its holder and so is never stale. Node has no call for it: `flock`
 * takes it on a descriptor of ours, where it stays after `flock` has gone. Undefined when another holder outlasts the wait.
 */
export async function tryLock(path: string, kind: 'shared' | 'exclusive', waitSeconds = 0): Promise<Lock | undefined> {
  const lock = lockOn(openSync(path, statSync(path, { throwIfNoEntry: false })?.isDirectory() ? 'r' : 'a+', 0o600));
  const options = [`--${kind}`, `--timeout=${waitSeconds}`, `--conflict-exit-code=${TAKEN}`];
  try {
    const flock = spawn('flock', [...options, '3'], { stdio: ['ignore', 'ignore', 'ignore', lock.fd] });
    const [exitCode] = (await once(flock, 'exit')) as [number | null];
    if (exitCode === 0) return lock;
    if (exitCode !== TAKEN)
      throw new Refusal('home_unusable', `${path} cannot be locked. Keep ANDON_HOME on a local disk.`, EXIT.failed);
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
