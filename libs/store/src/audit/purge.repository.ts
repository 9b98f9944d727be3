import { Any } from 'typeorm';
import { Repository } from '../repository';
import { ArtifactEntity } from '../log/artifact.entity';

/** What a purge must know. The hand-written statements read the audit views, which have no entities. */
export class PurgeRepository extends Repository {
  artifacts(hashes: string[]): Promise<Pick<ArtifactEntity, 'hash' | 'size' | 'purgedAt'>[]> {
    const select = { hash: true, size: true, purgedAt: true };
    return this.manager.find(ArtifactEntity, { select, where: { hash: Any(hashes) } });
  }

  /** Deletes the content of each artifact whose purge is in the log. */
  async finishRecorded(): Promise<void> {
    await this.manager.query(
      'SELECT purge_artifact(hash) FROM artifacts WHERE purged_at IS NULL AND hash IN (SELECT artifact FROM audit_purges)',
    );
  }

  /** Whether it is a brief, a skill or a library's content. */
  async isDefinition(hash: string): Promise<boolean> {
    const uses = await this.manager.query<unknown[]>(
      `WITH naming AS MATERIALIZED (
         SELECT position FROM events
         WHERE (stream = 'library' OR type IN ('run.requested', 'run.amended')) AND strpos(body, $1) > 0)
       SELECT FROM naming JOIN audit_events USING (position)
       WHERE stream = 'library' OR strpos(data ->> 'settings', $1) > 0 LIMIT 1`,
      [hash],
    );
    return uses.length > 0;
  }
}
