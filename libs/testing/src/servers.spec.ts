import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import pg from 'pg';
import { startTestServers } from './servers';

test('gives an empty database and JetStream, and takes them away again', async () => {
  const servers = await startTestServers();
  try {
    const database = new pg.Client(servers.databaseUrl);
    await database.connect();
    const tables = await database.query("SELECT 1 FROM pg_tables WHERE schemaname = 'public'");
    await database.end();
    expect(tables.rowCount).toBe(0);

    const { host, username, password } = new URL(servers.natsUrl);
    const bus = await connect({ servers: host, user: username, pass: password });
    const account = await (await jetstreamManager(bus)).getAccountInfo();
    await bus.close();
    expect(account.streams).toBe(0);
  } finally {
    await servers.stop();
  }
  await expect(new pg.Client(servers.databaseUrl).connect()).rejects.toThrow();
});
