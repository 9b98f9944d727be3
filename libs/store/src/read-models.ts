import type { EventView } from '@andon/protocol';
import { fold, readEvent, type Run, type RunEvent, type StepTrace } from '@andon/run';
import { addSpend, commitFunction, upsertRuns } from './log/commit-function';
import type { Database, Sql } from './database';
import { checkChain } from './event-log';
import { readStreams } from './log-store';
import { SHAPE, TABLES } from './log/read-model-tables';
import { rowOf } from './run-row';

const RUNS_PER_PAGE = 200;

export type SpendByDay = Record<string, number>;

/** What the events cost, by UTC day. */
export function spendOf(events: readonly { at: string; data: object }[]): SpendByDay {
  const spend: SpendByDay = {};
  for (const { at, data } of events) {
    const cost = (data as StepTrace).usage?.costMicroUsd;
    if (cost) spend[at.slice(0, 10)] = (spend[at.slice(0, 10)] ?? 0) + cost;
  }
  return spend;
}

/** Brings the read models up to the runs' states after `events`, their newest. */
export async function project(sql: Sql, runs: Run | Run[], events: readonly RunEvent[]): Promise<void> {
  const rows = [runs].flat().map(rowOf);
  if (rows[0]) await sql.rows(upsertRuns(Object.keys(rows[0]), '$1'), [JSON.stringify(rows)]);
  await sql.rows(addSpend('$1'), [JSON.stringify(spendOf(events))]);
}

export type Unreadable = (runId: string, error: unknown) => void;

const refuse: Unreadable = (_runId, error) => {
  throw error;
};

async function projectPage(sql: Sql, streams: Map<string, EventView[]>, unreadable: Unreadable): Promise<number> {
  const folded = [...streams].flatMap(([runId, stored]) => {
    try {
      checkChain(stored);
      const events = stored.map(readEvent);
      return { run: fold(events) as Run, events };
    } catch (error) {
      unreadable(runId, error);
      return [];
    }
  });
  const runs = folded.map(({ run }) => run);
  await project(
    sql,
    runs,
    folded.flatMap(({ events }) => events),
  );
  return runs.length;
}

async function refold(sql: Sql, unreadable: Unreadable): Promise<number> {
  await sql.rows(`${TABLES} COMMENT ON TABLE runs IS '${SHAPE}'; COMMENT ON TABLE daily_spend IS '${SHAPE}';`);
  const columns = await sql.rows<{ name: string }>(
    `SELECT quote_ident(attname) AS name FROM pg_attribute WHERE attrelid = 'runs'::regclass AND attnum > 0`,
  );
  await sql.rows(commitFunction(columns.map(({ name }) => name)));

  const requests = await sql.rows<{ stream: string }>(
    `SELECT stream FROM events WHERE seq = 1 AND type = 'run.requested'`,
  );
  let count = 0;
  for (let start = 0; start < requests.length; start += RUNS_PER_PAGE) {
    const runIds = requests.slice(start, start + RUNS_PER_PAGE).map(({ stream }) => stream);
    count += await projectPage(sql, await readStreams(sql, runIds), unreadable);
  }
  return count;
}

/**
 * Drops the read models and folds the whole log into new ones. Gives the number of runs. A run that cannot be folded
 * undoes it all, unless `unreadable` is given, which hears of each such run.
 */
export function rebuild(database: Database, unreadable = refuse): Promise<number> {
  return database.exclusively('log', (sql) => refold(sql, unreadable));
}

export function ensureReadModels(database: Database, unreadable = refuse): Promise<void> {
  return database.exclusively('log', async (sql) => {
    const current = await sql.rows(
      `SELECT FROM unnest(ARRAY['runs', 'daily_spend']) AS name
       WHERE obj_description(to_regclass(name), 'pg_class') = $1 AND to_regproc('commit_batch') IS NOT NULL`,
      [SHAPE],
    );
    if (current.length < 2) await refold(sql, unreadable);
  });
}
