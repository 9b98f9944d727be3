import {
  listenOnBus,
  log,
  serveWatchers,
  streamReplicasOf,
  type RunningService,
  type ServiceOptions,
} from '@andon/bus';
import { startConnected } from '@andon/service';
import {
  Database,
  ensureReadModels,
  FleetRepository,
  LeaseRepository,
  PostgresLogStore,
  rebuild,
  RelayRepository,
  withDatabase,
  type Unreadable,
} from '@andon/store';
import { recordRun } from '@andon/telemetry';
import { setImmediate } from 'node:timers/promises';
import { CommandsController } from './commands.controller';
import { Deadlines } from './deadlines';
import { HeartbeatsController } from './heartbeats.controller';
import { MessageParser } from './message-parser';
import { Relay } from './relay';
import { RunLog } from './run-log';
import { WorkQueue } from './work-queue';

const unreadable: Unreadable = (runId, error) => log.error({ err: error, runId }, 'A run was set aside');

function runLogOf(database: Database, queue: WorkQueue, relay: Relay): RunLog {
  return new RunLog(new PostgresLogStore(database), {
    nowMs: () => Date.now(),
    after: (ms, action) => void setTimeout(action, ms),
    nextTurn: () => setImmediate(),
    unreadable,
    announce: (pointers) => queue.send(pointers),
    committed({ events, touched }): void {
      if (events.length > 0) relay.wake();
      for (const moved of touched.values()) recordRun(moved.run, moved.events);
    },
  });
}

export async function start(options: ServiceOptions): Promise<RunningService> {
  const replicas = streamReplicasOf(options.env);
  return startConnected('engine', options, { poolSize: 6 }, async ({ database, bus }) => {
    await database.migrate();
    await ensureReadModels(database, unreadable);
    const queue = new WorkQueue(bus, replicas);
    await queue.ensureAtStart();
    serveWatchers(bus);
    const app = await listenOnBus(bus, {
      controllers: [CommandsController, HeartbeatsController],
      providers: [
        { provide: Database, useValue: database },
        ...[FleetRepository, LeaseRepository, RelayRepository],
        { provide: WorkQueue, useValue: queue },
        { provide: RunLog, useFactory: runLogOf, inject: [Database, WorkQueue, Relay] },
        Deadlines,
        MessageParser,
        Relay,
      ],
    });
    await app.get(Deadlines).start();
    return { stop: () => app.close() };
  });
}

export const rebuildReadModels = (databaseUrl: string): Promise<number> =>
  withDatabase(databaseUrl, (database) => rebuild(database, unreadable));
