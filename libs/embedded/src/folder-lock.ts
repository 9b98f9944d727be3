import { execa } from 'execa';
import { open, type FileHandle } from 'node:fs/promises';
import { EmbeddedServerError } from './embedded-server-error';

/**
 * Takes the kernel's lock on a folder. It belongs to the open file, which the servers inherit, so it lasts until
 * the owner and all its servers have ended, however they end. Its holder knows that nothing else uses the data.
 */
export async function lockFolder(folder: string, waitSeconds: number): Promise<FileHandle> {
  const lock = await open(folder, 'r');
  const flock = await execa('flock', ['--wait', String(waitSeconds), '3'], {
    stdio: ['ignore', 'ignore', 'pipe', lock.fd as 3],
    reject: false,
  });
  if (!flock.failed) return lock;

  await lock.close();
  throw new EmbeddedServerError(
    flock.exitCode === 1
      ? `Another Andon uses the servers in ${folder}. Stop it with \`andon down\`, or choose another ANDON_HOME.`
      : `Cannot lock ${folder}: ${flock.shortMessage}. Andon needs flock, from util-linux, and a local file system.`,
  );
}
