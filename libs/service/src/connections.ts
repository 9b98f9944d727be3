import { Bus, type RunningService, type ServiceOptions } from '@andon/bus';
import type { ServiceName } from '@andon/run';
import { Database } from '@andon/store';

export interface Connections {
  database: Database;
  bus: Bus;
}

interface Pool {
  database: Promise<Database>;
  users: number;
}

/** By URL. */
const sharedPools = new Map<string, Pool>();

/** Connects, and starts a service on the connections. They close when it stops or cannot start. */
export async function startConnected<Running extends RunningService>(
  name: ServiceName,
  { databaseUrl, natsUrl }: ServiceOptions,
  { poolSize, sharesPool }: { poolSize: number; sharesPool?: boolean },
  start: (connections: Connections) => Promise<Running>,
): Promise<Running> {
  const pools = sharesPool ? sharedPools : new Map<string, Pool>();
  const pool = pools.get(databaseUrl) ?? { database: Database.connect(databaseUrl, poolSize), users: 0 };
  pools.set(databaseUrl, pool);
  pool.users++;
  const connecting = Bus.connect(natsUrl, name);

  async function releasePool(): Promise<void> {
    if (--pool.users > 0) return;
    pools.delete(databaseUrl);
    await (await pool.database).close();
  }
  const disconnect = (): Promise<unknown> => Promise.allSettled([connecting.then((bus) => bus.close()), releasePool()]);
  try {
    const [database, bus] = await Promise.all([pool.database, connecting]);
    const running = await start({ database, bus });
    return { ...running, stop: (graceMs) => running.stop(graceMs).finally(disconnect) };
  } catch (error) {
    await disconnect();
    throw error;
  }
}
