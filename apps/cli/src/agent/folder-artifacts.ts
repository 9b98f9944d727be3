import type { Artifacts } from '@andon/run';
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Artifacts as files in a private folder, for work that has no database. */
export function folderArtifacts(folder: string): Artifacts {
  return {
    async put(content) {
      const [digest, draft] = [createHash('sha256'), join(folder, randomUUID())];
      async function* hashed(): AsyncIterable<Uint8Array> {
        for await (const chunk of content instanceof Uint8Array ? [content] : content) {
          digest.update(chunk);
          yield chunk;
        }
      }
      await writeFile(draft, hashed());
      const hash = digest.digest('hex');
      await rename(draft, join(folder, hash));
      return hash;
    },
    read: (hash) => createReadStream(join(folder, hash)),
  };
}
