import { query, withDatabase, type Database } from './database';

const backendOf = async (database: Database): Promise<number | undefined> =>
  (await query<{ pid: number }>(database, 'SELECT pg_backend_pid() AS pid'))[0]?.pid;

/** True behind a pooler that lends the server's sessions to its clients in turn, with whatever each has set in them. */
export function sharesSessions(databaseUrl: string): Promise<boolean> {
  return withDatabase(databaseUrl, (first) =>
    withDatabase(databaseUrl, async (second) => {
      const [seenByFirst, seenBySecond] = [new Set<unknown>(), new Set<unknown>()];
      for (let round = 0; round < 3; round += 1) {
        seenByFirst.add(await backendOf(first));
        seenBySecond.add(await backendOf(second));
      }
      const all = new Set([...seenByFirst, ...seenBySecond]);
      return seenByFirst.size > 1 || seenBySecond.size > 1 || all.size === 1;
    }),
  );
}
