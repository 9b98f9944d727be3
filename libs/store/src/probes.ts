import type { EntityManager } from 'typeorm';
import { managerOf, withDatabase } from './database';
import { ArtifactEntity } from './log/artifact.entity';
import { EventEntity } from './log/event.entity';

const PROBES = {
  'UPDATE events': (manager, stream) => manager.update(EventEntity, { stream }, { actor: 'x' }),
  'DELETE FROM events': (manager, stream) => manager.delete(EventEntity, { stream }),
  'TRUNCATE events': (manager) => manager.clear(EventEntity),
  'SELECT FROM events': (manager, stream) => manager.countBy(EventEntity, { stream }),
  'SELECT FROM artifacts': (manager) => manager.count(ArtifactEntity),
  'DELETE FROM artifacts': (manager) => manager.delete(ArtifactEntity, { hash: '' }),
} satisfies Record<string, (manager: EntityManager, stream: string) => Promise<unknown>>;

/** For `andon controls`, which shows on a database of its own what is refused. A `SELECT` gives its number of rows. */
export const probeDatabase = (databaseUrl: string, probe: keyof typeof PROBES, stream = ''): Promise<unknown> =>
  withDatabase<unknown>(databaseUrl, (database) => PROBES[probe](managerOf(database), stream));
