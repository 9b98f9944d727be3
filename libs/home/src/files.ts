import { randomUUID } from 'node:crypto';
import { mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** No reader and no crash sees a part of the content. With `link` as `publish`, an existing file stays and it throws. */
export async function replaceFile(
  path: string,
  content: string | AsyncIterable<Uint8Array>,
  mode?: number,
  publish = rename,
): Promise<void> {
  const unfinished = `${path}.${randomUUID()}`;
  await writeFile(unfinished, content, { mode, flush: true })
    .then(() => publish(unfinished, path))
    .finally(() => rm(unfinished, { force: true }));
}

export async function withTemporaryFolder<T>(prefix: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), prefix));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
