import type { EventView } from '@andon/protocol';
import type { Run } from '@andon/run';
import { Repository } from '../repository';
import { checkChain, foldStream, viewOf } from './chain';
import { EventEntity } from './event.entity';

const select = { stream: true, seq: true, body: true, hash: true };

export class EventRepository extends Repository {
  /** Throws unless the events form an unbroken chain from the first. */
  async readStream(stream: string): Promise<EventView[]> {
    const rows = await this.manager.find(EventEntity, { select, where: { stream }, order: { seq: 'ASC' } });
    const events = rows.map(viewOf);
    checkChain(events);
    return events;
  }

  async readRun(runId: string): Promise<Run | undefined> {
    return foldStream(await this.readStream(runId));
  }

  async lastEventOf(stream: string): Promise<EventView | undefined> {
    const row = await this.manager.findOne(EventEntity, { select, where: { stream }, order: { seq: 'DESC' } });
    return row ? viewOf(row) : undefined;
  }

  /** False before the first migration. */
  async hasTable(): Promise<boolean> {
    return (await this.manager.query<unknown[]>(`SELECT WHERE to_regclass('events') IS NOT NULL`)).length > 0;
  }

  async hasEvents(): Promise<boolean> {
    return (await this.hasTable()) && this.manager.exists(EventEntity);
  }

  /** Gives the number of events, and throws if any stream's chain is broken. */
  async checkChains(): Promise<number> {
    const streams = this.manager.createQueryBuilder(EventEntity, 'event').select('stream').distinct();
    let count = 0;
    for (const { stream } of await streams.getRawMany<{ stream: string }>())
      count += (await this.readStream(stream)).length;
    return count;
  }
}
