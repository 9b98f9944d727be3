import type { EventView } from '@andon/protocol';
import { EVENT_VERSION, fold, readEvent, type Run } from '@andon/run';
import { hash as digest } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import type { Sql } from './database';

export interface EventRow {
  position: number;
  body: string;
  hash: string;
}

const sha256 = (text: string): string => digest('sha256', text);
export const viewOf = ({ body, hash }: Omit<EventRow, 'position'>): EventView => ({
  ...(JSON.parse(body) as Omit<EventView, 'hash'>),
  hash,
});

export const isRunStream = (stream: string): boolean => stream.startsWith('run-');

/** An escaped backslash, or half a surrogate pair, which is the only kind of surrogate that JSON escapes. */
const ESCAPES = /\\\\|(\\ud[89a-f]..)/g;

/** Canonical JSON. The verifier checks it with a second library, which is three times as slow. */
function bodyOf(envelope: object): string {
  const body = stringify(envelope);
  // Canonical JSON has no form for half a surrogate pair, which a file name or a setting can hold.
  const wellFormed = body.replace(ESCAPES, (escape, half) => (half ? '\ufffd' : escape));
  return wellFormed === body ? body : stringify(JSON.parse(wellFormed) as object);
}

/** Throws unless the events form an unbroken chain from `after`, or from the first. */
export function checkChain(events: readonly EventView[], after?: Tip): void {
  const broken = events.find((event, index) => event.previousHash !== ((events[index - 1] ?? after)?.hash ?? null));
  if (broken) throw new Error(`The log of ${broken.stream} is broken at event ${broken.seq}.`);
}

/** Throws unless the events form an unbroken chain from the first. */
export async function readStream(sql: Sql, stream: string): Promise<EventView[]> {
  const rows = await sql.rows<EventRow>('SELECT body, hash FROM events WHERE stream = $1 ORDER BY seq', [stream]);
  const events = rows.map(viewOf);
  checkChain(events);
  return events;
}

export async function lastEventOf(sql: Sql, stream: string): Promise<EventView | undefined> {
  const [row] = await sql.rows<EventRow>('SELECT body, hash FROM events WHERE stream = $1 ORDER BY seq DESC LIMIT 1', [
    stream,
  ]);
  return row && viewOf(row);
}

export const foldStream = (events: readonly EventView[]): Run | undefined => fold(events.map(readEvent));

export const readRun = async (sql: Sql, runId: string): Promise<Run | undefined> =>
  foldStream(await readStream(sql, runId));

export interface Appendix {
  stream: string;
  /** The event that the decision was made after. The primary key refuses the append if another has followed it. */
  after: EventView | undefined;
  events: readonly Pick<EventView, 'type' | 'at' | 'actor' | 'data'>[];
}

/** An event with the exact bytes that are stored and hashed. */
export interface SealedEvent extends EventView {
  body: string;
}

export type Tip = Pick<EventView, 'seq' | 'hash'>;

/** Chains events on to a stream's last. Each comes back as a reader of the log would get it. */
export function seal(stream: string, after: Tip | undefined, events: Appendix['events']): SealedEvent[] {
  const runId = isRunStream(stream) ? stream : null;
  let previous = after;
  return events.map(({ type, at, actor, data }) => {
    const [seq, previousHash] = [(previous?.seq ?? 0) + 1, previous?.hash ?? null];
    const body = bodyOf({ actor, at, data, previousHash, runId, seq, stream, type, version: EVENT_VERSION });
    return (previous = Object.assign(JSON.parse(body) as EventView, { body, hash: sha256(body) }));
  });
}

/** Call it under the `log` lock, which makes the order of positions the order of commits. */
export async function append(sql: Sql, { stream, after, events }: Appendix): Promise<EventView[]> {
  const rows = seal(stream, after, events);
  const column = (name: keyof SealedEvent): unknown[] => rows.map((row) => row[name]);
  await sql.rows(
    `INSERT INTO events (stream, seq, type, at, actor, body, hash)
     SELECT $1, * FROM unnest($2::int[], $3::text[], $4::timestamptz[], $5::text[], $6::text[], $7::text[])`,
    [stream, column('seq'), column('type'), column('at'), column('actor'), column('body'), column('hash')],
  );
  return rows.map(viewOf);
}

export interface LogPage {
  events: EventView[];
  position: number;
}

export async function readLog(sql: Sql, query: { after: number; limit: number; stream?: string }): Promise<LogPage> {
  const rows = await sql.rows<EventRow>(
    `SELECT position, body, hash FROM events
     WHERE position > $1 AND ($2::text IS NULL OR stream = $2) ORDER BY position LIMIT $3`,
    [query.after, query.stream ?? null, query.limit],
  );
  return { events: rows.map(viewOf), position: rows.at(-1)?.position ?? query.after };
}
