import type { Artifacts } from '@andon/run';
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';

export interface MemoryArtifacts extends Artifacts {
  /** Everything stored so far, by hash. */
  contents: Map<string, Buffer>;
}

export function memoryArtifacts(): MemoryArtifacts {
  const contents = new Map<string, Buffer>();
  return {
    contents,
    async put(content) {
      const bytes = Symbol.asyncIterator in content ? await buffer(content) : Buffer.from(content);
      const hash = createHash('sha256').update(bytes).digest('hex');
      contents.set(hash, bytes);
      return hash;
    },
    read(hash) {
      const bytes = contents.get(hash);
      if (!bytes) throw new Error(`There is no artifact ${hash}.`);
      return Readable.from([bytes]);
    },
  };
}
