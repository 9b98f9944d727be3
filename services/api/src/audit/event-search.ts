import type { AuditFilter, AuditPage, EventView } from '@andon/protocol';
import type { Sql } from '@andon/store';
import { lineOf, type StoredEvent } from './log-cursor';

const PAGE = 1000;

type Row = Pick<StoredEvent, 'position' | 'body' | 'hash'>;

export const viewOf = (row: Row): EventView => JSON.parse(lineOf(row)) as EventView;

async function runsNaming(sql: Sql, commit: string): Promise<string[]> {
  // Matches `commit` and `baseCommit` at any depth. A quote inside a text is escaped, so no text can match.
  const rows = await sql.rows<{ stream: string }>(
    `SELECT DISTINCT stream FROM events WHERE starts_with(stream, 'run-') AND body LIKE $1`,
    [`%ommit":"${commit.toLowerCase()}%`],
  );
  return rows.map(({ stream }) => stream);
}

/** The events that match every part of a filter. */
export class EventSearch {
  private constructor(
    private readonly sql: Sql,
    private readonly conditions: [test: string, value: unknown][],
  ) {}

  static async of(sql: Sql, { run, project, actor, type, commit, since, until }: AuditFilter): Promise<EventSearch> {
    const conditions: [string, unknown][] = [
      ['stream = ?', run],
      ['stream IN (SELECT id FROM runs WHERE project = ?)', project],
      ['actor = ?', actor],
      type?.endsWith('*') ? ['starts_with(type, ?)', type.slice(0, -1)] : ['type = ?', type],
      ['stream = ANY (?)', commit && (await runsNaming(sql, commit))],
      ['at >= ?', since && new Date(since)],
      ['at < ?', until && new Date(until)],
    ];
    return new EventSearch(sql, conditions);
  }

  async page(limit: number, before?: number): Promise<AuditPage> {
    const rows = await this.select(['position < ?', before], `DESC LIMIT ${limit + 1}`);
    const next = rows.length > limit ? String(rows[limit - 1]?.position) : null;
    return { events: rows.slice(0, limit).map(viewOf), next };
  }

  /** Oldest first, in batches. */
  async *all(last = Infinity): AsyncIterable<Row[]> {
    const [before] = last === Infinity ? [] : await this.select(['', undefined], `DESC LIMIT 1 OFFSET ${last}`);
    for (let after = before?.position, left = last; left > 0; left -= PAGE) {
      const rows = await this.select(['position > ?', after], `LIMIT ${Math.min(PAGE, left)}`);
      yield rows;
      if (rows.length < PAGE) return;
      after = rows.at(-1)?.position;
    }
  }

  private select(range: [string, unknown], order: string): Promise<Row[]> {
    const given = [...this.conditions, range].filter(([, value]) => value !== undefined);
    const tests = given.map(([test], index) => test.replace('?', () => `$${index + 1}`));
    return this.sql.rows(
      `SELECT position, body, hash FROM events WHERE ${['true', ...tests].join(' AND ')} ORDER BY position ${order}`,
      given.map(([, value]) => value),
    );
  }
}
