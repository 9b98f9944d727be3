import type { StatsView } from '@andon/protocol';
import { RunEntity } from '../log/run.entity';
import { Repository } from '../repository';

/** Opening a pull request is Andon's own doing, and proves nothing. Only a person's merge counts as acceptance. */
const COUNTS = [
  'count(pull_opened_at) AS opened',
  "count(*) FILTER (WHERE pull_ending = 'merged') AS accepted",
  'coalesce(sum(cost_micro_usd) FILTER (WHERE delivers), 0)::float8 / 1e6 AS "costUsd"',
];
const TOTALS = [
  'count(*) AS runs',
  ...COUNTS,
  "count(*) FILTER (WHERE pull_ending = 'closed') AS closed",
  'count(pull_opened_at) FILTER (WHERE pull_ending IS NULL) AS open',
  'count(*) FILTER (WHERE pull_approved) AS approved',
  'count(*) FILTER (WHERE pull_changes_requested) AS "changesRequested"',
  'count(repair_of) AS repairs',
  `percentile_cont(0.5) WITHIN GROUP (ORDER BY greatest(0, extract(epoch FROM pull_ended_at - pull_opened_at) * 1000))
     FILTER (WHERE pull_ending = 'merged') AS "medianTimeToMergeMs"`,
];

export class StatsRepository extends Repository {
  async read(query: { days?: number; project?: string }): Promise<StatsView> {
    const runs = this.manager.createQueryBuilder(RunEntity, 'run').where('NOT evaluation');
    if (query.project !== undefined) runs.andWhere('project = :project', query);
    if (query.days)
      runs.andWhere("created_at >= date_trunc('day', now(), 'UTC') - (:days - 1) * interval '24 hours'", query);
    const byDay = runs.clone().select(["to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS day", ...COUNTS]);
    const [totals, days] = await Promise.all([
      runs.select(TOTALS).getRawOne<Omit<StatsView, 'days' | 'costPerAcceptedUsd'>>(),
      byDay.groupBy('day').orderBy('day').getRawMany<StatsView['days'][number]>(),
    ]);
    if (!totals) throw new Error('An aggregate gave no row.');
    return { ...totals, costPerAcceptedUsd: totals.accepted > 0 ? totals.costUsd / totals.accepted : null, days };
  }
}
