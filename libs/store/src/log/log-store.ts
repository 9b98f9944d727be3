import type { EventView } from '@andon/protocol';
import { query } from '../database';
import { Repository } from '../repository';
import { byStream, viewOf, type EventRow, type SealedEvent, type Tip } from './chain';
import { EventRepository } from './event.repository';
import type { RunRow, SpendByDay } from './run-row';

/** An engine that holds the log's lock and says nothing for this long loses it. */
const LOCKED_IDLE_MS = 3000;
/** The SQLSTATE classes of bad data, broken constraints and exceeded limits. */
const REJECTIONS = /^(22|23|54)...$/;

/** The last event of the whole log. */
export interface Head {
  position: number;
  hash: string | null;
}

export interface Overview {
  head: Head;
  activeRunIds: string[];
  spend: SpendByDay;
}

/** What one commit writes. */
export interface Changes {
  events: SealedEvent[];
  runRows: RunRow[];
  spend: SpendByDay;
  endedLeases: { runId: string; token: number }[];
  startedLeases: { runId: string; token: number; worker: string }[];
}

/** The database will never take these changes, so trying them again is of no use. */
export class RejectedChangesError extends Error {}

export interface LogAccess {
  /** As of one moment. */
  overview(): Promise<Overview>;
  /** Events in the order of commit, starting with the one at `position`. */
  from(position: number, limit: number): Promise<EventRow[]>;
  /** As they stood at `position`. A stream without events is left out. */
  streams(names: readonly string[], position: number): Promise<Map<string, EventView[]>>;
  tipOf(stream: string): Promise<Tip | undefined>;
  /** Gives the new head. Writes nothing, and gives nothing, if the log has moved on from `after`. */
  commit(after: Head, changes: Changes): Promise<Head | undefined>;
}

/** All that an engine needs of the log. The simulation has a second one, in memory. */
export interface LogStore extends LogAccess {
  /** Nobody else can append until `work` ends. What it commits counts only then. */
  locked<T>(work: (log: LogAccess) => Promise<T>): Promise<T>;
}

const jsonUnlessEmpty = (value: object): string | null => (Object.keys(value).length ? JSON.stringify(value) : null);

/** Hand-written, since every hand-off waits for it: one round trip for each call, and no entities to build. */
export class PostgresLogStore extends Repository implements LogStore {
  async overview(): Promise<Overview> {
    const [row] = await query<{ head: Head | null; ids: string[]; spend: SpendByDay | null }>(
      this.database,
      `SELECT (SELECT to_json(last) FROM (SELECT position, hash FROM events ORDER BY position DESC LIMIT 1) last) AS head,
         ARRAY(SELECT id FROM runs WHERE active) AS ids,
         (SELECT json_object_agg(day, cost_micro_usd) FROM daily_spend) AS spend`,
    );
    return { head: row?.head ?? { position: 0, hash: null }, activeRunIds: row?.ids ?? [], spend: row?.spend ?? {} };
  }

  from(position: number, limit: number): Promise<EventRow[]> {
    const statement = 'SELECT position, body, hash FROM events WHERE position >= $1 ORDER BY position LIMIT $2';
    return query(this.database, statement, [position, limit]);
  }

  async streams(names: readonly string[], position: number): Promise<Map<string, EventView[]>> {
    const statement = 'SELECT position, body, hash FROM events WHERE stream = ANY ($1) ORDER BY stream, seq';
    const rows = await query<EventRow>(this.database, statement, [names]);
    // The position is compared here, so that the planner cannot prefer its index to the stream's.
    return byStream(rows.filter((row) => row.position <= position).map(viewOf));
  }

  tipOf(stream: string): Promise<Tip | undefined> {
    return new EventRepository(this.database).lastEventOf(stream);
  }

  async commit(
    after: Head,
    { events, runRows, spend, endedLeases, startedLeases }: Changes,
  ): Promise<Head | undefined> {
    const statement = 'SELECT commit_batch($1, $2, $3, $4, $5, $6, $7) AS position';
    const [row] = await query<{ position: number | null }>(this.database, statement, [
      after.hash,
      jsonUnlessEmpty(events.map(({ stream, seq, type, at, actor, hash }) => ({ stream, seq, type, at, actor, hash }))),
      // Canonical JSON has no line breaks, so the bodies need no escaping.
      events.map(({ body }) => body).join('\n'),
      jsonUnlessEmpty(runRows),
      jsonUnlessEmpty(spend),
      jsonUnlessEmpty(endedLeases),
      jsonUnlessEmpty(startedLeases),
    ]).catch((error: Error & { code?: string }) => {
      throw REJECTIONS.test(error.code ?? '') ? new RejectedChangesError(error.message) : error;
    });
    const position = row?.position ?? undefined;
    return position === undefined ? undefined : { position, hash: events.at(-1)?.hash ?? after.hash };
  }

  locked<T>(work: (log: LogAccess) => Promise<T>): Promise<T> {
    return this.database.exclusively('log', (transaction) => work(new PostgresLogStore(transaction)), LOCKED_IDLE_MS);
  }
}
