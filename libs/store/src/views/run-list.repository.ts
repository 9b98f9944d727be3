import {
  titleOf,
  type RunSearchResult,
  type KnownBases,
  type RunCounts,
  type RunPage,
  type RunSearchQuery,
} from '@andon/protocol';
import type { Status } from '@andon/run';
import { query } from '../database';
import { RunEntity } from '../log/run.entity';
import { Repository, startsWith } from '../repository';

const IN_INBOX = "status = 'needs_human' AND NOT evaluation";

// A ticket is read where it is stored and copied nowhere, so a purged one can be neither found nor shown.
const ofTicket = (expression: string): string => `(
  SELECT ${expression} FROM artifacts JOIN artifact_chunks ON artifact_chunks.hash = artifacts.chunks[1]
  WHERE artifacts.hash = runs.ticket AND purged_at IS NULL)`;
// PostgreSQL's text cannot hold a zero byte, and one such ticket must not end every search.
const TICKET_TEXT = ofTicket("CASE position('\\x00'::bytea IN content) WHEN 0 THEN convert_from(content, 'UTF8') END");

// Written by hand so that only the page's tickets are read. `convert_from` gives its text the C collation, in which
// only ASCII letters have a case.
const SEARCH = `
  SELECT id, status, ref, project, repository, evaluation, node, reason_code AS "reasonCode", created_at AS "createdAt",
    cost_micro_usd::float8 / 1e6 AS "costUsd", ${ofTicket('substring(content FOR 4096)')} AS opening
  FROM (
    SELECT * FROM runs
    WHERE ($1::text IS NULL OR status = $1 OR ($1 = 'active' AND active) OR ($1 = 'inbox' AND ${IN_INBOX}))
      AND ($2::text IS NULL OR project = $2)
      AND ($3::text IS NULL OR (created_at, id) < ((SELECT created_at FROM runs WHERE id = $3), $3))
      AND ($4::text[] = '{}' OR concat_ws(' ', id, ref, project, repository, reason_code, ${TICKET_TEXT})
        COLLATE "default" ILIKE ALL ($4))
    ORDER BY created_at DESC, id DESC LIMIT $5
  ) AS runs ORDER BY created_at DESC, id DESC`;

// One statement, so that the counts are those at the position.
const COUNTS = `
  SELECT (SELECT count(*) FROM runs WHERE ${IN_INBOX}) AS inbox, (SELECT count(*) FROM runs WHERE active) AS active,
    (SELECT coalesce(max(position), 0) FROM events) AS position`;

const patternsOf = (words: string): string[] =>
  (words.match(/\S+/g) ?? []).map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);

type FoundRow = Omit<RunSearchResult, 'title' | 'createdAt'> & { opening: Buffer | null; createdAt: Date };

/** Lists of runs, newest first, from the read model. */
export class RunListRepository extends Repository {
  private readonly runs = this.manager.getRepository(RunEntity);

  list({ status, prefix, limit }: { status?: Status; prefix: string; limit: number }): Promise<RunEntity[]> {
    const id = startsWith(prefix);
    return this.runs.find({ where: { id, ...(status && { status }) }, order: { createdAt: 'DESC' }, take: limit });
  }

  async search({ q, status, project, before, limit }: RunSearchQuery): Promise<RunPage> {
    const parameters = [status ?? null, project ?? null, before ?? null, patternsOf(q), limit + 1];
    const rows = await query<FoundRow>(this.database, SEARCH, parameters);
    const runs = rows.slice(0, limit).map(({ opening, createdAt, ...run }) => ({
      ...run,
      title: opening ? titleOf(opening.toString()) : 'The ticket was purged',
      createdAt: createdAt.toISOString(),
    }));
    return { runs, next: rows.length > limit ? (runs.at(-1)?.id ?? null) : null };
  }

  async counts(): Promise<RunCounts> {
    return (await query<RunCounts>(this.database, COUNTS))[0] as RunCounts;
  }

  countActive(): Promise<number> {
    return this.runs.countBy({ active: true });
  }

  /** The base commits of a repository whose bundles are all still stored. */
  knownBases(repositoryKey: string): Promise<KnownBases> {
    return this.runs
      .createQueryBuilder()
      .select(['base_commit AS "baseCommit"', 'bundles'])
      .where({ repositoryKey })
      .andWhere('NOT EXISTS (SELECT FROM artifacts WHERE hash = ANY (bundles) AND purged_at IS NOT NULL)')
      .groupBy('base_commit, bundles')
      .orderBy('max(created_at)', 'DESC')
      .limit(50)
      .getRawMany();
  }
}
