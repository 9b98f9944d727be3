import { titleOf, type FoundRun, type RunPage, type RunSearchQuery, type Tally } from '@andon/protocol';
import type { Sql } from '@andon/store';

const IN_INBOX = "status = 'needs_human' AND NOT evaluation";

// A ticket is read where it is stored and copied nowhere, so a purged one can be neither found nor shown.
const ofTicket = (expression: string): string => `(
  SELECT ${expression} FROM artifacts JOIN artifact_chunks ON artifact_chunks.hash = artifacts.chunks[1]
  WHERE artifacts.hash = runs.ticket AND purged_at IS NULL)`;
// PostgreSQL's text cannot hold a zero byte, and one such ticket must not end every search.
const TICKET_TEXT = ofTicket("CASE position('\\x00'::bytea IN content) WHEN 0 THEN convert_from(content, 'UTF8') END");

const patternsOf = (words: string): string[] =>
  (words.match(/\S+/g) ?? []).map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);

type Row = Omit<FoundRun, 'title' | 'createdAt'> & { opening: Buffer | null; createdAt: Date };

// `convert_from` gives its text the C collation, in which only ASCII letters have a case.
export async function searchRuns(sql: Sql, { q, status, project, before, limit }: RunSearchQuery): Promise<RunPage> {
  const rows = await sql.rows<Row>(
    `SELECT id, status, ref, project, repository, evaluation, node, reason_code AS "reasonCode", created_at AS "createdAt",
       cost_micro_usd::float8 / 1e6 AS "costUsd", ${ofTicket('substring(content FOR 4096)')} AS opening
     FROM (
       SELECT * FROM runs
       WHERE ($1::text IS NULL OR status = $1 OR ($1 = 'active' AND active) OR ($1 = 'inbox' AND ${IN_INBOX}))
         AND ($2::text IS NULL OR project = $2)
         AND ($3::text IS NULL OR (created_at, id) < ((SELECT created_at FROM runs WHERE id = $3), $3))
         AND ($4::text[] = '{}' OR concat_ws(' ', id, ref, project, repository, reason_code, ${TICKET_TEXT})
           COLLATE "default" ILIKE ALL ($4))
       ORDER BY created_at DESC, id DESC LIMIT $5
     ) AS runs ORDER BY created_at DESC, id DESC`,
    [status ?? null, project ?? null, before ?? null, patternsOf(q), limit + 1],
  );
  const runs = rows.slice(0, limit).map(({ opening, createdAt, ...run }) => ({
    ...run,
    title: opening ? titleOf(opening.toString()) : 'The ticket was purged',
    createdAt: createdAt.toISOString(),
  }));
  return { runs, next: rows.length > limit ? (runs.at(-1)?.id ?? null) : null };
}

export async function readTally(sql: Sql): Promise<Tally> {
  const [tally] = await sql.rows<Tally>(
    `SELECT (SELECT count(*) FROM runs WHERE ${IN_INBOX}) AS inbox, (SELECT count(*) FROM runs WHERE active) AS active,
       (SELECT coalesce(max(position), 0) FROM events) AS position`,
  );
  return tally as Tally;
}
