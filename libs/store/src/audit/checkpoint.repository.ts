import type { LogSource, StoredEvent } from '@andon/audit';
import { Between, MoreThanOrEqual, type FindOptionsOrder, type FindOptionsWhere } from 'typeorm';
import { Repository } from '../repository';
import { EventEntity } from '../log/event.entity';
import { CheckpointEntity as Row } from './checkpoint.entity';

/** The checkpoints, and the events that they cover. */
export class CheckpointRepository extends Repository implements LogSource {
  async newest(): Promise<Row | undefined> {
    return (await this.find({}, { epoch: 'DESC', firstEvent: 'DESC' }))[0];
  }

  async covering(epoch: number, position: number): Promise<Row | undefined> {
    return (await this.find({ epoch, lastPosition: MoreThanOrEqual(position) }, { lastPosition: 'ASC' }))[0];
  }

  between(epoch: number, first: number, last: number, limit: number): Promise<Row[]> {
    return this.find({ epoch, firstEvent: Between(first, last) }, { firstEvent: 'ASC' }, limit);
  }

  /** False if another replica has signed from the same place first. */
  async add(row: Row): Promise<boolean> {
    const insert = this.manager.createQueryBuilder().insert().into(Row).values(row);
    return ((await insert.orIgnore().returning('epoch').execute()).raw as unknown[]).length > 0;
  }

  /** Hand-written, since an export reads millions of rows and needs no entities made of them. */
  events(after: number, last: number, limit: number): Promise<StoredEvent[]> {
    return this.manager.query(
      'SELECT position, stream, seq, body, hash FROM events WHERE position > $1 AND position <= $2 ORDER BY position LIMIT $3',
      [after, last, limit],
    );
  }

  lastPosition(): Promise<number | null> {
    return this.manager.maximum(EventEntity, 'position');
  }

  private find(where: FindOptionsWhere<Row>, order: FindOptionsOrder<Row>, take = 1): Promise<Row[]> {
    return this.manager.find(Row, { where, order, take });
  }
}
