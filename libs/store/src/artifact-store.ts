import type { Artifacts } from '@andon/run';
import { createHash } from 'node:crypto';
import type { Sql } from './database';

const CHUNK_BYTES = 2 ** 20;

export class MissingArtifactError extends Error {}

/** Content in chunks, so that a bundle of any size passes through in constant memory. */
export class ArtifactStore implements Artifacts {
  constructor(private readonly sql: Sql) {}

  async put(content: Uint8Array | AsyncIterable<Uint8Array>): Promise<string> {
    const whole = createHash('sha256');
    const chunks: string[] = [];
    let size = 0;
    for await (const chunk of inChunks(content instanceof Uint8Array ? [content] : content)) {
      const hash = createHash('sha256').update(chunk).digest('hex');
      await this.sql.rows('INSERT INTO artifact_chunks VALUES ($1, $2) ON CONFLICT DO NOTHING', [hash, chunk]);
      whole.update(chunk);
      chunks.push(hash);
      size += chunk.length;
    }
    const hash = whole.digest('hex');
    await this.sql.rows('INSERT INTO artifacts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING', [hash, size, chunks]);
    return hash;
  }

  async *read(hash: string): AsyncIterable<Uint8Array> {
    const [artifact] = await this.sql.rows<{ chunks: string[] }>('SELECT chunks FROM artifacts WHERE hash = $1', [
      hash,
    ]);
    if (!artifact) throw new MissingArtifactError(`There is no artifact ${hash}.`);
    const whole = createHash('sha256');
    for (const chunk of artifact.chunks) {
      const [row] = await this.sql.rows<{ content: Buffer }>('SELECT content FROM artifact_chunks WHERE hash = $1', [
        chunk,
      ]);
      if (!row) throw new MissingArtifactError(`A part of the artifact ${hash} is gone.`);
      whole.update(row.content);
      yield row.content;
    }
    if (whole.digest('hex') !== hash) throw new Error(`The artifact ${hash} does not match its hash.`);
  }

  async has(hash: string): Promise<boolean> {
    return (await this.sql.rows('SELECT FROM artifacts WHERE hash = $1', [hash])).length > 0;
  }
}

async function* inChunks(pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): AsyncIterable<Buffer> {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  for await (const piece of pieces) {
    held.push(piece);
    heldBytes += piece.length;
    if (heldBytes < CHUNK_BYTES) continue;
    let rest = Buffer.concat(held);
    for (; rest.length >= CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES)) yield rest.subarray(0, CHUNK_BYTES);
    [held, heldBytes] = [[rest], rest.length];
  }
  if (heldBytes > 0) yield Buffer.concat(held);
}
