import { Bus } from '@andon/bus';
import { homeOf, diskShortage, SPACE_TO_START } from '@andon/home';
import { loadConfig } from '@andon/library';
import type { ServiceName } from '@andon/run';
import { checkSandbox } from '@andon/sandbox';
import { Database, FleetRepository } from '@andon/store';
import { startMonitor, zeroEngineMetrics, type Checks, type FleetReading } from '@andon/telemetry';
import { listenRefusal } from './listen';

const WITHOUT_SANDBOX: ServiceName[] = ['engine', 'api', 'intake', 'signer', 'delivery'];

export interface Monitoring {
  port: number;
  /** From now on the process says that it is not ready. */
  leave(): void;
  stop(): Promise<void>;
}

interface MonitorOptions {
  host: string;
  port: number;
  databaseUrl: string;
  env: NodeJS.ProcessEnv;
}

/** Opens the monitor port of a process whose services have started. */
export async function monitor(
  names: ServiceName[],
  { host, port, databaseUrl, env }: MonitorOptions,
): Promise<Monitoring> {
  const database = await Database.connect(databaseUrl, 1);
  const buses = [...Bus.open];
  const seesRuns = names.includes('engine') || names.includes('api');
  if (names.includes('engine')) zeroEngineMetrics();
  let [leaving, sandboxWorks] = [false, false];

  const readiness: Checks = {
    working: () => (leaving ? Promise.reject(new Error('draining')) : Promise.resolve()),
    bus: () => Promise.all(buses.map((bus) => bus.connection.rtt())),
    database: () => database.ping(seesRuns ? 'runs' : 'artifacts'),
  };
  if (names.some((name) => !WITHOUT_SANDBOX.includes(name))) {
    readiness.disk = () => {
      const shortage = diskShortage(homeOf(env).cache, SPACE_TO_START);
      return shortage ? Promise.reject(shortage) : Promise.resolve();
    };
    readiness.sandbox = async () => {
      const check = sandboxWorks ? undefined : await checkSandbox({ hostEnv: env });
      if (check && !check.ok) throw new Error(check.message);
      sandboxWorks = true;
    };
  }
  const readFleet = async (): Promise<FleetReading> => {
    const config = await loadConfig(homeOf(env));
    const dayBudgetUsd = config.ok ? config.value.limits.dayCostUsd : undefined;
    const fleet = new FleetRepository(database);
    return { ...(await fleet.status()), ...(await fleet.totals()), dayBudgetUsd };
  };

  const server = await startMonitor({ host, port, readiness, ...(seesRuns && { readFleet }) }).catch(
    async (error: unknown) => {
      await database.close();
      throw listenRefusal(error, host, port, 'ANDON_MONITOR_PORT');
    },
  );
  return {
    port: server.port,
    leave: () => void (leaving = true),
    stop(): Promise<void> {
      server.stop();
      return database.close();
    },
  };
}
