import { Bus, listenOnBus, type RunningService, type ServiceOptions } from '@andon/bus';
import { Database, ensureReadModels, rebuild, withDatabase } from '@andon/store';
import { CommandsController } from './commands.controller';
import { Deadlines } from './deadlines';
import { HeartbeatsController } from './heartbeats.controller';
import { Outbox } from './outbox';
import { RunLog } from './run-log';

export async function start({ databaseUrl, natsUrl }: ServiceOptions): Promise<RunningService> {
  const database = await Database.connect(databaseUrl, 6);
  await database.migrate();
  await ensureReadModels(database);
  const bus = await Bus.connect(natsUrl, 'engine');
  const app = await listenOnBus(bus, {
    controllers: [CommandsController, HeartbeatsController],
    providers: [{ provide: Database, useValue: database }, RunLog, Outbox, Deadlines],
  });
  await app.get(Deadlines).start();
  return {
    async stop(): Promise<void> {
      await app.close();
      await Promise.all([bus.close(), database.close()]);
    },
  };
}

export const rebuildReadModels = (databaseUrl: string): Promise<number> => withDatabase(databaseUrl, rebuild);
