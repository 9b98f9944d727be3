import type { Artifacts } from '@andon/run';
import { createHash } from 'node:crypto';
import { IsNull } from 'typeorm';
import { query, type Database } from '../database';
import { Repository } from '../repository';
import { ArtifactChunkEntity } from './artifact-chunk.entity';
import { ArtifactEntity } from './artifact.entity';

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

const STAYS_PURGED = ' The same content cannot be stored again. Take out what it was purged for.';

/** Content in chunks, so that a bundle of any size passes through in constant memory. */
export class ArtifactStore extends Repository implements Artifacts {
  /** Purged content is never stored again. `skip` gives its hash all the same, so that only a reader of it fails. */
  constructor(
    database: Database,
    private readonly whenPurged: 'refuse' | 'skip' = 'refuse',
    private readonly retry = <T>(statement: () => Promise<T>): Promise<T> => statement(),
  ) {
    super(database);
  }

  async put(content: Uint8Array | AsyncIterable<Uint8Array>): Promise<string> {
    const whole = createHash('sha256');
    const chunks: string[] = [];
    let size = 0;
    for await (const chunk of inChunks(content instanceof Uint8Array ? [content] : content)) {
      const hash = createHash('sha256').update(chunk).digest('hex');
      const insert = this.manager.createQueryBuilder().insert().into(ArtifactChunkEntity).orIgnore();
      await this.retry(() => insert.values({ hash, content: chunk }).execute());
      whole.update(chunk);
      chunks.push(hash);
      size += chunk.length;
    }
    const hash = whole.digest('hex');
    const [filed] = await this.retry(() =>
      query<{ purgedAt: Date | null }>(this.database, 'SELECT file_artifact($1, $2, $3) AS "purgedAt"', [
        hash,
        size,
        chunks,
      ]),
    );
    if (filed?.purgedAt && this.whenPurged === 'refuse')
      throw new PurgedArtifactError(hash, filed.purgedAt, STAYS_PURGED);
    return hash;
  }

  async *read(hash: string): AsyncIterable<Uint8Array> {
    const whole = createHash('sha256');
    for (const chunk of await this.chunksOf(hash)) {
      const row = await this.retry(() => this.manager.findOneBy(ArtifactChunkEntity, { hash: chunk }));
      if (!row) throw new MissingArtifactError(`A part of the artifact ${hash} is gone.`);
      whole.update(row.content);
      yield row.content;
    }
    if (whole.digest('hex') !== hash) throw new Error(`The artifact ${hash} does not match its hash.`);
  }

  has(hash: string): Promise<boolean> {
    return this.retry(() => this.manager.existsBy(ArtifactEntity, { hash, purgedAt: IsNull() }));
  }

  /** Throws when the artifact is missing or purged. */
  async chunksOf(hash: string): Promise<string[]> {
    const artifact = await this.retry(() => this.manager.findOneBy(ArtifactEntity, { hash }));
    if (!artifact) throw new MissingArtifactError(`There is no artifact ${hash}.`);
    if (artifact.purgedAt) throw new PurgedArtifactError(hash, artifact.purgedAt);
    return artifact.chunks;
  }

  /** Deletes the content for good. Gives the number of its chunks that stay because another artifact holds them. */
  async purge(hash: string): Promise<number> {
    const [row] = await query<{ shared: number }>(this.database, 'SELECT purge_artifact($1) AS shared', [hash]);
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
