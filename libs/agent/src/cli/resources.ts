import { socketFolder } from '@andon/sandbox';
import { realpath, rm } from 'node:fs/promises';

interface Closable {
  close(): Promise<unknown>;
}

/** Gives `task` a private folder and a way to hold what it opens. All is closed, newest first, however it ends. */
export async function withResources<T>(
  task: (folder: string, hold: <R extends Closable>(resource: R) => R) => Promise<T>,
): Promise<T> {
  const folder = await realpath(await socketFolder('andon-cli-'));
  const held: Closable[] = [];
  try {
    return await task(folder, (resource) => (held.unshift(resource), resource));
  } finally {
    for (const resource of held) await resource.close();
    await rm(folder, { recursive: true, force: true });
  }
}
