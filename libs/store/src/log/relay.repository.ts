import { managerOf } from '../database';
import { Repository } from '../repository';
import type { EventRow } from './chain';
import { PostgresLogStore } from './log-store';
import { RelayEntity } from './relay.entity';

// If this commit is lost, the events go out once more, and JetStream drops them as repeats.
const ADVANCE = `UPDATE relay SET position = $1 RETURNING set_config('synchronous_commit', 'off', true)`;

export class RelayRepository extends Repository {
  /** Hands the next unpublished events to `publish`, one process at a time, and moves past as many as it took. */
  advance(
    limit: number,
    idleMs: number,
    publish: (rows: EventRow[]) => Promise<number>,
  ): Promise<{ read: number; published: number }> {
    return this.database.exclusively(
      'relay',
      async (transaction) => {
        const manager = managerOf(transaction);
        const { position } = await manager.findOneByOrFail(RelayEntity, { onlyRow: true });
        const rows = await new PostgresLogStore(transaction).from(position + 1, limit);
        const published = await publish(rows);
        if (published > 0) await manager.query(ADVANCE, [rows[published - 1]?.position]);
        return { read: rows.length, published };
      },
      idleMs,
    );
  }
}
