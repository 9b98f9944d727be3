import { Bus } from '@andon/bus';
import { startTestServers } from '@andon/testing';
import { startConnected, type Connections } from './connections';

let servers: Awaited<ReturnType<typeof startTestServers>>;

beforeAll(async () => {
  servers = await startTestServers();
});
afterAll(() => servers.stop());

const running = async (connections: Connections) => ({ ...connections, stop: async () => undefined });
const start = (begin = running, databaseUrl = servers.databaseUrl) =>
  startConnected('signer', { ...servers, databaseUrl, env: {} }, { poolSize: 1, sharesPool: true }, begin);

it('leaves no connection to the bus when the database refuses, or the service cannot start', async () => {
  await expect(start(running, `${servers.databaseUrl}_missing`)).rejects.toThrow('does not exist');
  await expect(start(() => Promise.reject(new Error('no key')))).rejects.toThrow('no key');
  expect(Bus.open.size).toBe(0);
});

it('keeps a shared pool open until its last service stops', async () => {
  const [first, last] = await Promise.all([start(), start()]);
  expect(first.database).toBe(last.database);
  await first.stop();
  await last.database.migrate();
  await last.stop();
  await expect(last.database.ping('artifacts')).rejects.toThrow(/not connected/i);
  expect(Bus.open.size).toBe(0);
});
