import type { Artifacts } from '@andon/run';
import { createHash } from 'node:crypto';
import type { Sql } from './database';

const CHUNK_BYTES = 2 ** 20;

export class MissingArtifactError extends Error {}

export class PurgedArtifactError extends MissingArtifactError {
  /** What a reader is shown in the content's place. */
  readonly notice: string;

  constructor(hash: string, purgedAt: Date, consequence = '') {
    const day = purgedAt.toISOString().slice(0, 10);
    super(`An admin purged the content of the artifact ${hash.slice(0, 12)} on ${day}.${consequence}`);
    this.notice = `[content purged on ${day}]`;
  }
}

const NO_RETURN = ' The same content cannot be stored again. Take out what it was purged for.';

/** Content in chunks, so that a bundle of any size passes through in constant memory. */
export class ArtifactStore implements Artifacts {
  /** Purged content is never stored again. `skip` gives its hash all the same, so that only a reader of it fails. */
  constructor(
    private readonly sql: Sql,
    private readonly whenPurged: 'refuse' | 'skip' = 'refuse',
  ) {}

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
    const [filed] = await this.sql.rows<{ purgedAt: Date | null }>('SELECT file_artifact($1, $2, $3) AS "purgedAt"', [
      hash,
      size,
      chunks,
    ]);
    if (filed?.purgedAt && this.whenPurged === 'refuse') throw new PurgedArtifactError(hash, filed.purgedAt, NO_RETURN);
    return hash;
  }

  async *read(hash: string): AsyncIterable<Uint8Array> {
    const whole = createHash('sha256');
    for (const chunk of await this.chunksOf(hash)) {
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
    return (await this.sql.rows('SELECT FROM artifacts WHERE hash = $1 AND purged_at IS NULL', [hash])).length > 0;
  }

  /** Throws when the artifact is missing or purged. */
  async chunksOf(hash: string): Promise<string[]> {
    const [artifact] = await this.sql.rows<{ chunks: string[]; purged_at: Date | null }>(
      'SELECT chunks, purged_at FROM artifacts WHERE hash = $1',
      [hash],
    );
    if (!artifact) throw new MissingArtifactError(`There is no artifact ${hash}.`);
    if (artifact.purged_at) throw new PurgedArtifactError(hash, artifact.purged_at);
    return artifact.chunks;
  }

  /** Deletes the content for good. Gives the number of its chunks that stay because another artifact holds them. */
  async purge(hash: string): Promise<number> {
    const [row] = await this.sql.rows<{ shared: number }>('SELECT purge_artifact($1) AS shared', [hash]);
    return Number(row?.shared);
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
