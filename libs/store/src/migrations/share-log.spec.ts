import { startTestServers } from '@andon/testing';
import { Database } from '..';
import { append, query as runSql } from '../testing';
import { CreateLog } from './create-log';
import { ShareLog } from './share-log';

it('goes on publishing at the first event that the outbox still held', async () => {
  const servers = await startTestServers();
  const database = await Database.connect(servers.databaseUrl);
  try {
    const runner = { query: (query: string) => runSql(database, query) } as never;
    await new CreateLog().up(runner);
    const events = Array(3).fill({ type: 'run.resumed', at: '2027-01-01T00:00:00.000Z', actor: 'engine', data: {} });
    await append(database, { stream: 'run-a', after: undefined, events });
    await runSql(
      database,
      `INSERT INTO outbox (subject, message_id, payload)
      VALUES ('andon.work.coder', 'run-a:1', ''), ('andon.events.run-a.run.resumed', 'run-a:3', '')`,
    );
    await new ShareLog().up(runner);
    expect(await runSql(database, 'SELECT position FROM relay')).toEqual([{ position: 2 }]);
  } finally {
    await database.close();
    await servers.stop();
  }
});
