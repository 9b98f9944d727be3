import type { Flow, FlowQuery } from '@andon/protocol';
import { ESCALATE } from '@andon/run';
import { query } from '../database';
import { Repository } from '../repository';

/** The figures come from the log itself. This bound keeps their cost the same however long it grows. */
const MAX_RUNS = 500;

// Bodies are canonical JSON, in which a quotation mark inside a string is escaped, so text cannot pass for these keys.
const STOPS = `
  SELECT substring(body FROM '"code":"([^"]+)"') AS code, count(*) FROM events
  WHERE stream = ANY ($1) AND type = 'run.escalated' GROUP BY 1 ORDER BY 2 DESC, 1`;

const percentile = (share: number): string =>
  `percentile_cont(${share}) WITHIN GROUP (ORDER BY extract(epoch FROM worked) * 1000)`;

const STEPS = `
  WITH step_events AS (
    SELECT stream, type, at, CASE type WHEN 'step.requested' THEN substring(body FROM '"node":"([^"]+)"') END AS node,
      substring(body FROM '"step":([0-9]+)')::int AS step
    FROM events WHERE stream = ANY ($1) AND type IN ('step.requested', 'step.started', 'step.finished')
  ), steps AS (
    SELECT max(node) AS node, step,
      max(at) FILTER (WHERE type = 'step.finished') - max(at) FILTER (WHERE type = 'step.started') AS worked
    FROM step_events GROUP BY stream, step
  )
  SELECT node, count(*), ${percentile(0.5)} AS "medianMs", ${percentile(0.9)} AS "p90Ms"
  FROM steps WHERE worked IS NOT NULL AND node <> '${ESCALATE}' GROUP BY node ORDER BY min(step), node`;

/** Where runs stop, and how long steps take. Written by hand, for its window functions and percentiles. */
export class FlowRepository extends Repository {
  async read({ days, project }: FlowQuery): Promise<Flow> {
    const newest = await query<{ id: string; total: number }>(
      this.database,
      `SELECT id, count(*) OVER () AS total FROM runs
       WHERE created_at >= date_trunc('day', now(), 'UTC') - make_interval(hours => 24 * ($1 - 1))
         AND ($2::text IS NULL OR project = $2) AND NOT evaluation
       ORDER BY created_at DESC LIMIT ${MAX_RUNS}`,
      [days, project ?? null],
    );
    const ids = newest.map(({ id }) => id);
    const [stops, steps] = await Promise.all([
      query<Flow['stops'][number]>(this.database, STOPS, [ids]),
      query<Flow['steps'][number]>(this.database, STEPS, [ids]),
    ]);
    return { runs: newest[0]?.total ?? 0, examined: ids.length, stops, steps };
  }
}
