// For tests, benchmarks and the chaos test. The product never loads it.
import type { EventView } from '@andon/protocol';
import type { EventData } from '@andon/run';
import { In, Like } from 'typeorm';
import { query, type Database } from './database';
import { seal, viewOf, type NewEvent, type SealedEvent, type Tip } from './log/chain';
import { EventEntity } from './log/event.entity';
import { LeaseEntity } from './log/lease.entity';
import type { RunRow } from './log/run-row';
import { RunEntity } from './log/run.entity';
import { Repository } from './repository';

export { query, type LeaseEntity };

const COLUMNS = ['stream', 'seq', 'type', 'at', 'actor', 'body', 'hash'] as const;

/** Fills a database without an engine, and looks at what the API does not show. */
export class Fixtures extends Repository {
  /** As arrays, since the query builder takes minutes over a million events. */
  async insert(events: readonly SealedEvent[], runRows: RunRow[] = []): Promise<void> {
    const arrays = '$1::text[], $2::int[], $3::text[], $4::timestamptz[], $5::text[], $6::text[], $7::text[]';
    const values = COLUMNS.map((column) => events.map((event) => event[column]));
    await this.manager.query(`INSERT INTO events (${COLUMNS.join()}) SELECT * FROM unnest(${arrays})`, values);
    const insertRuns = 'INSERT INTO runs SELECT * FROM json_populate_recordset(NULL::runs, $1)';
    if (runRows.length > 0) await this.manager.query(insertRuns, [JSON.stringify(runRows)]);
  }

  /** Autovacuum would have kept up with a real history. After a fill, it would run during the measurement. */
  async analyze(): Promise<void> {
    await this.manager.query('VACUUM ANALYZE');
    await this.manager.query('CHECKPOINT').catch(() => undefined);
  }

  async markPublished(): Promise<void> {
    await this.manager.query('UPDATE relay SET position = (SELECT max(position) FROM events)');
  }

  countEvents(): Promise<number> {
    return this.manager.count(EventEntity);
  }

  async readLog(): Promise<EventView[]> {
    return (await this.manager.find(EventEntity, { order: { position: 'ASC' } })).map(viewOf);
  }

  runs(ids: string[]): Promise<RunEntity[]> {
    return this.manager.findBy(RunEntity, { id: In(ids) });
  }

  /** The data of the event that granted a lease. */
  async startOf(runId: string, token: number): Promise<EventData<'step.started'> | undefined> {
    const starts = await this.manager.findBy(EventEntity, { stream: runId, type: 'step.started' });
    return starts.map((row) => viewOf(row).data as EventData<'step.started'>).find((data) => data.token === token);
  }

  unreachableRuns(): Promise<RunEntity[]> {
    return this.manager.findBy(RunEntity, { reasonCode: Like('%_unreachable') });
  }

  leases(): Promise<LeaseEntity[]> {
    return this.manager.find(LeaseEntity);
  }

  /** As of one moment. `ready` counts among `ids`. */
  async progress(ids: string[] = []): Promise<Record<'active' | 'ready' | 'position' | 'published', number>> {
    const [row] = await this.manager.query<[Awaited<ReturnType<Fixtures['progress']>>]>(
      `SELECT (SELECT count(*) FROM runs WHERE active) AS active, count(*) AS ready,
         (SELECT max(position) FROM events) AS position, (SELECT position FROM relay) AS published
       FROM runs WHERE id = ANY ($1) AND status = 'ready'`,
      [ids],
    );
    return row;
  }

  async flushesCommits(): Promise<boolean> {
    const statement = `SELECT WHERE current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on'`;
    return (await query(this.database, statement)).length > 0;
  }
}

/** The primary key refuses the events if another has followed `after`. */
export async function append(
  database: Database,
  to: { stream: string; after?: Tip; events: readonly NewEvent[] },
): Promise<EventView[]> {
  const sealed = seal(to.stream, to.after, to.events);
  await new Fixtures(database).insert(sealed);
  return sealed.map(viewOf);
}
