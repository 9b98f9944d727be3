import type { EventView } from '@andon/protocol';
import type { LogPage, Sql } from '@andon/store';
import { ApiError } from '../api-error';
import type { EventsQuery } from './events-query';

const PAGE = 500;

// The order of positions is the order of commit, so every event up to `head` is there to be found.
const SEARCH = `
  SELECT position, body, hash FROM events
  WHERE position > $1 AND position <= $2 AND ($3::text IS NULL OR stream = $3)
    AND ($4::text[] IS NULL OR type LIKE ANY ($4)) AND ($5::text IS NULL OR actor = $5)
    AND ($6::timestamptz IS NULL OR at >= $6) AND ($7::text IS NULL OR stream IN (SELECT id FROM runs WHERE project = $7))
  ORDER BY position LIMIT ${PAGE}`;

async function headOf(sql: Sql): Promise<number> {
  const [row] = await sql.rows<{ head: number | null }>('SELECT max(position) AS head FROM events');
  return row?.head ?? 0;
}

export async function hashAt(sql: Sql, position: number): Promise<string | undefined> {
  return (await sql.rows<{ hash: string }>('SELECT hash FROM events WHERE position = $1', [position]))[0]?.hash;
}

async function find(sql: Sql, after: string): Promise<number | undefined> {
  const [stream, seq] = after.split(':');
  if (seq) {
    const byId = 'SELECT position FROM events WHERE stream = $1 AND seq = $2';
    return (await sql.rows<{ position: number }>(byId, [stream, seq]))[0]?.position;
  }
  const head = await headOf(sql);
  if (after === 'now') return head;
  return Number(after) <= head ? Number(after) : undefined;
}

/** A place that the log lacks is refused: reading on from it would skip events in silence, as after a restore. */
export async function positionOf(sql: Sql, { after, afterHash }: EventsQuery): Promise<number> {
  const position = await find(sql, after);
  if (position !== undefined && (!afterHash || afterHash === (await hashAt(sql, position)))) return position;
  const message = `The place ${after} is not of this log. It may be another installation's, or newer than a restored backup. Start from 0 or from now.`;
  throw new ApiError(400, 'unknown_cursor', message);
}

/** The position moves past events that do not match, so a rare filter does not read the same ones again. */
export async function searchLog(sql: Sql, after: number, query: EventsQuery): Promise<LogPage> {
  const head = await headOf(sql);
  const patterns = query.type?.split(',').map((type) => type.replaceAll('_', '\\_').replaceAll('*', '%'));
  const filters = [query.run, patterns, query.actor, query.since, query.project].map((value) => value ?? null);
  const rows = await sql.rows<{ position: number; body: string; hash: string }>(SEARCH, [after, head, ...filters]);
  const events = rows.map(({ body, hash }) => ({ ...(JSON.parse(body) as Omit<EventView, 'hash'>), hash }));
  return { events, position: rows[PAGE - 1]?.position ?? head };
}
