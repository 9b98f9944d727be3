// For tests, benchmarks and the chaos test. The product never loads it.
import type { EventView } from '@andon/protocol';
import { query, type Database } from './database';
import { seal, viewOf, type EventRow, type NewEvent, type SealedEvent, type Tip } from './log/chain';

export { query };

const COLUMNS = ['stream', 'seq', 'type', 'at', 'actor', 'body', 'hash'] as const;
export type StoredEvent = Pick<SealedEvent, (typeof COLUMNS)[number]>;

export function insertEvents(database: Database, events: readonly StoredEvent[]): Promise<unknown> {
  const arrays = '$1::text[], $2::int[], $3::text[], $4::timestamptz[], $5::text[], $6::text[], $7::text[]';
  const values = COLUMNS.map((column) => events.map((event) => event[column]));
  return query(database, `INSERT INTO events (${COLUMNS.join()}) SELECT * FROM unnest(${arrays})`, values);
}

/** Appends without an engine. The primary key refuses the events if another has followed `after`. */
export async function append(
  database: Database,
  { stream, after, events }: { stream: string; after?: Tip; events: readonly NewEvent[] },
): Promise<EventView[]> {
  const sealed = seal(stream, after, events);
  await insertEvents(database, sealed);
  return sealed.map(viewOf);
}

export const readLog = async (database: Database): Promise<EventView[]> =>
  (await query<EventRow>(database, 'SELECT body, hash FROM events ORDER BY position')).map(viewOf);
