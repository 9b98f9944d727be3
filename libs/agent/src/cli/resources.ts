import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

interface Closable {
  close(): Promise<unknown>;
}

/** A socket's whole path may have 107 bytes. */
const MAX_PARENT_BYTES = 70;

/** Gives `task` a private folder and a way to hold what it opens. All is closed, newest first, however it ends. */
export async function withResources<T>(
  task: (folder: string, hold: <R extends Closable>(resource: R) => R) => Promise<T>,
): Promise<T> {
  const parent = Buffer.byteLength(tmpdir()) > MAX_PARENT_BYTES ? '/tmp' : tmpdir();
  const folder = await realpath(await mkdtemp(join(parent, 'andon-cli-')));
  const held: Closable[] = [];
  try {
    return await task(folder, (resource) => (held.unshift(resource), resource));
  } finally {
    for (const resource of held) await resource.close();
    await rm(folder, { recursive: true, force: true });
  }
}
