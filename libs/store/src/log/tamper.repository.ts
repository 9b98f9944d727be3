import type { Database } from '../database';
import { ArtifactEntity } from './artifact.entity';
import { EventEntity } from './event.entity';

/** What the database must refuse, and the reads that show the result. Only the controls use it, on a stack of their own. */
export class TamperRepository {
  constructor(private readonly database: Database) {}

  updateEvents = (stream: string): Promise<unknown> =>
    this.database.manager.update(EventEntity, { stream }, { actor: 'x' });
  deleteEvents = (stream: string): Promise<unknown> => this.database.manager.delete(EventEntity, { stream });
  truncateEvents = (): Promise<void> => this.database.manager.clear(EventEntity);
  countEvents = (stream: string): Promise<number> => this.database.manager.countBy(EventEntity, { stream });
  deleteArtifact = (hash: string): Promise<unknown> => this.database.manager.delete(ArtifactEntity, { hash });
  countArtifacts = (): Promise<number> => this.database.manager.count(ArtifactEntity);
}
