import { startTestServers } from '@andon/testing';
import { Database } from '..';
import { append, query as runSql } from '../testing';
import { CreateAccess } from './create-access';
import { CreateLog } from './create-log';
import { FollowAccess } from './follow-access';

it('keeps tokens and links, finds whom each token came from, and ends sessions that were only a cookie', async () => {
  const servers = await startTestServers();
  const database = await Database.connect(servers.databaseUrl);
  try {
    const runner = { query: (query: string, parameters?: unknown[]) => runSql(database, query, parameters) } as never;
    await new CreateLog().up(runner);
    await new CreateAccess().up(runner);
    const events = [
      ['user:a', 'first'],
      ['token:first', 'second'],
      ['user:b', 'first'],
    ].map(([actor, name]) => ({ type: 'token.created', at: '2027-01-01T00:00:00.000Z', actor, data: { name } }));
    await append(database, { stream: 'tokens', after: undefined, events });
    await runSql(
      database,
      `
      INSERT INTO api_tokens (name, digest, role, created_by, expires_at)
        VALUES ('first', '1', 'admin', 'user:b', now()), ('second', '2', 'admin', 'token:first', now());
      INSERT INTO sessions VALUES ('3', 'user:a', 'A', 'admin', '4', now());
      INSERT INTO sign_in_links VALUES ('5', 'user:a', 'A', 'admin', '4', now(), '/')`,
    );
    await new FollowAccess().up(runner);
    expect(await runSql(database, 'SELECT name, earlier_creators FROM api_tokens ORDER BY name')).toEqual([
      { name: 'first', earlier_creators: [] },
      { name: 'second', earlier_creators: ['user:a'] },
    ]);
    const left = await runSql(database, 'SELECT digest FROM sessions UNION SELECT digest FROM sign_in_links');
    expect(left).toEqual([{ digest: '5' }]);
  } finally {
    await database.close();
    await servers.stop();
  }
});
