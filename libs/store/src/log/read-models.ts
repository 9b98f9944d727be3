import { managerOf, query, type Database } from '../database';
import { foldOnto, type Folded } from './chain';
import { addSpend, commitFunction, upsertRuns } from './commit-function';
import { EventEntity } from './event.entity';
import { PostgresLogStore } from './log-store';
import { SHAPE, TABLES } from './read-model-tables';
import { rowOf, spendOf } from './run-row';
import { RunEntity } from './run.entity';

const RUNS_PER_PAGE = 200;

export type Unreadable = (runId: string, error: unknown) => void;

const refuse: Unreadable = (_runId, error) => {
  throw error;
};

async function refold(transaction: Database, unreadable: Unreadable): Promise<number> {
  const manager = managerOf(transaction);
  const columns = manager.dataSource.getMetadata(RunEntity).columns.map(({ databaseName }) => databaseName);
  await manager.query(`${TABLES} COMMENT ON TABLE runs IS '${SHAPE}'; COMMENT ON TABLE daily_spend IS '${SHAPE}';`);
  await manager.query(commitFunction(columns));

  const where = { seq: 1, type: 'run.requested' };
  const requests = await manager.find(EventEntity, { select: { stream: true, seq: true }, where });
  let count = 0;
  for (let start = 0; start < requests.length; start += RUNS_PER_PAGE) {
    const runIds = requests.slice(start, start + RUNS_PER_PAGE).map(({ stream }) => stream);
    const runs = [...(await new PostgresLogStore(transaction).streams(runIds, Infinity))].flatMap(([runId, events]) => {
      try {
        return { run: (foldOnto(undefined, events) as Folded).run, events };
      } catch (error) {
        unreadable(runId, error);
        return [];
      }
    });
    await manager.query(upsertRuns(columns, '$1'), [JSON.stringify(runs.map(({ run }) => rowOf(run)))]);
    await manager.query(addSpend('$1'), [JSON.stringify(spendOf(runs.flatMap(({ events }) => events)))]);
    count += runs.length;
  }
  return count;
}

/**
 * Drops the read models and folds the whole log into new ones. Gives the number of runs. A run that cannot be folded
 * undoes it all, unless `unreadable` is given, which hears of each such run.
 */
export function rebuild(database: Database, unreadable = refuse): Promise<number> {
  return database.exclusively('log', (transaction) => refold(transaction, unreadable));
}

export function ensureReadModels(database: Database, unreadable = refuse): Promise<void> {
  return database.exclusively('log', async (transaction) => {
    const current = await query(
      transaction,
      `SELECT FROM unnest(ARRAY['runs', 'daily_spend']) AS name
       WHERE obj_description(to_regclass(name), 'pg_class') = $1 AND to_regproc('commit_batch') IS NOT NULL`,
      [SHAPE],
    );
    if (current.length < 2) await refold(transaction, unreadable);
  });
}
