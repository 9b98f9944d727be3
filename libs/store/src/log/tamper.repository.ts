import { Repository } from '../repository';
import { ArtifactEntity } from './artifact.entity';
import { EventEntity } from './event.entity';

/** What the database must refuse, and the reads that show the result. Only the controls use it, on a stack of their own. */
export class TamperRepository extends Repository {
  updateEvents = (stream: string): Promise<unknown> => this.manager.update(EventEntity, { stream }, { actor: 'x' });
  deleteEvents = (stream: string): Promise<unknown> => this.manager.delete(EventEntity, { stream });
  truncateEvents = (): Promise<void> => this.manager.clear(EventEntity);
  countEvents = (stream: string): Promise<number> => this.manager.countBy(EventEntity, { stream });
  deleteArtifact = (hash: string): Promise<unknown> => this.manager.delete(ArtifactEntity, { hash });
  countArtifacts = (): Promise<number> => this.manager.count(ArtifactEntity);
}
