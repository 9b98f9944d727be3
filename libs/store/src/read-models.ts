import { readEvent, type Run, type RunEvent } from '@andon/run';
import { createHash } from 'node:crypto';
import type { Database, Sql } from './database';
import { foldStream, readStream } from './event-log';
import { rowOf, RUNS_TABLE } from './run-row';

const TABLES = `
  DROP TABLE IF EXISTS runs, daily_spend;
  ${RUNS_TABLE}
  CREATE TABLE daily_spend (day date PRIMARY KEY, cost_micro_usd bigint NOT NULL);
`;

/** When a table's definition changes, the next engine to start rebuilds them all from the log. */
const SHAPE = createHash('sha256').update(TABLES).digest('hex');

/** Brings the read models up to a run's state after `events`, its newest. */
export async function project(sql: Sql, run: Run, events: readonly RunEvent[]): Promise<void> {
  const row = rowOf(run);
  const columns = Object.keys(row);
  const values = columns.map((_, index) => `$${index + 1}`).join();
  await sql.rows(
    `INSERT INTO runs (${columns.join()}) VALUES (${values}) ON CONFLICT (id) DO UPDATE SET (${columns.join()}) = (${values})`,
    Object.values(row),
  );
  for (const event of events) {
    const cost = 'usage' in event.data ? event.data.usage?.costMicroUsd : 0;
    if (!cost) continue;
    await sql.rows(
      `INSERT INTO daily_spend VALUES ($1, $2)
       ON CONFLICT (day) DO UPDATE SET cost_micro_usd = daily_spend.cost_micro_usd + $2`,
      [event.at.slice(0, 10), cost],
    );
  }
}

/** Drops the read models and folds the whole log into new ones. Gives the number of runs. */
export function rebuild(database: Database): Promise<number> {
  return database.exclusively('log', async (sql) => {
    await sql.rows(`${TABLES} COMMENT ON TABLE runs IS '${SHAPE}'; COMMENT ON TABLE daily_spend IS '${SHAPE}';`);
    const streams = await sql.rows<{ stream: string }>(
      `SELECT stream FROM events WHERE seq = 1 AND type = 'run.requested'`,
    );
    for (const { stream } of streams) {
      const events = await readStream(sql, stream);
      await project(sql, foldStream(events) as Run, events.map(readEvent));
    }
    return streams.length;
  });
}

export async function ensureReadModels(database: Database): Promise<void> {
  const current = await database.rows(
    `SELECT FROM unnest(ARRAY['runs', 'daily_spend']) AS name WHERE obj_description(to_regclass(name), 'pg_class') = $1`,
    [SHAPE],
  );
  if (current.length < 2) await rebuild(database);
}
