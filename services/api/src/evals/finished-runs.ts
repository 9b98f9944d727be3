import type { Sql } from '@andon/store';

export interface FinishedRun {
  id: string;
  seq: number;
}

/** Newest first, and none of an eval. */
export const finishedRuns = (
  sql: Sql,
  query: { days: number; limit: number; project?: string },
): Promise<FinishedRun[]> =>
  sql.rows<FinishedRun>(
    `SELECT id, seq FROM runs
     WHERE status IN ('ready', 'delivered', 'needs_human') AND NOT evaluation
       AND updated_at > now() - $1 * interval '1 day' AND ($2::text IS NULL OR project = $2)
     ORDER BY updated_at DESC LIMIT $3`,
    [query.days, query.project ?? null, query.limit],
  );
