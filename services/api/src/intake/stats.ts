import type { StatsView } from '@andon/protocol';
import type { Sql } from '@andon/store';

const CHOSEN = `FROM runs WHERE NOT evaluation AND ($2::text IS NULL OR project = $2)
  AND ($1::int IS NULL OR created_at >= date_trunc('day', now(), 'UTC') - ($1 - 1) * interval '24 hours')`;

const COUNTS = `count(pull_opened_at) AS opened, count(*) FILTER (WHERE pull_ending = 'merged') AS accepted,
  coalesce(sum(cost_micro_usd) FILTER (WHERE delivers), 0)::float8 / 1e6 AS "costUsd"`;

/** Opening a pull request is Andon's own doing, and proves nothing. Only a person's merge counts as acceptance. */
export async function readStats(sql: Sql, query: { days?: number; project?: string }): Promise<StatsView> {
  const parameters = [query.days ?? null, query.project ?? null];
  const [[totals], days] = await Promise.all([
    sql.rows<Omit<StatsView, 'days' | 'costPerAcceptedUsd'>>(
      `SELECT count(*) AS runs, ${COUNTS}, count(*) FILTER (WHERE pull_ending = 'closed') AS closed,
         count(pull_opened_at) FILTER (WHERE pull_ending IS NULL) AS open,
         count(*) FILTER (WHERE pull_approved) AS approved,
         count(*) FILTER (WHERE pull_changes_requested) AS "changesRequested", count(repair_of) AS repairs,
         percentile_cont(0.5) WITHIN GROUP (ORDER BY greatest(0, extract(epoch FROM pull_ended_at - pull_opened_at) * 1000))
           FILTER (WHERE pull_ending = 'merged') AS "medianTimeToMergeMs"
       ${CHOSEN}`,
      parameters,
    ),
    sql.rows<StatsView['days'][number]>(
      `SELECT to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS day, ${COUNTS} ${CHOSEN} GROUP BY 1 ORDER BY 1`,
      parameters,
    ),
  ]);
  if (!totals) throw new Error('An aggregate gave no row.');
  return { ...totals, costPerAcceptedUsd: totals.accepted > 0 ? totals.costUsd / totals.accepted : null, days };
}
