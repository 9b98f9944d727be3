import { Bus, nestLogger, type RunningService } from '@andon/bus';
import { Database, RunListRepository } from '@andon/store';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { AccessSettings } from './access/access-settings';
import { AuthGuard } from './access/auth.guard';
import { AppModule } from './app.module';
import { CoreModule } from './core.module';
import { EventWaiter } from './events/event-waiter';
import { OpenRequests } from './http/open-requests';
import type { ApiOptions } from './options';

export type { ApiOptions };

export interface RunningApi extends RunningService {
  url: string;
  lastRequestAt(): number;
  activeRuns(): Promise<number>;
}

export async function start(options: ApiOptions): Promise<RunningApi> {
  const [database, bus] = await Promise.all([
    Database.connect(options.databaseUrl, 4),
    Bus.connect(options.natsUrl, 'api'),
  ]);
  const disconnect = (): Promise<unknown> => Promise.all([bus.close(), database.close()]);
  const app = await NestFactory.create<NestExpressApplication>(
    { module: AppModule, imports: [CoreModule.forRoot(options, database, bus)] },
    new ExpressAdapter(),
    { logger: nestLogger, abortOnError: false, bodyParser: false, forceCloseConnections: true },
  ).catch(async (error: unknown) => {
    await disconnect();
    throw error;
  });
  const [settings, guard, runs] = [app.get(AccessSettings), app.get(AuthGuard), app.get(RunListRepository)];
  app.set('trust proxy', (_address: string, hop: number) => hop < settings.current.trustedProxies);
  app.disable('x-powered-by').disable('etag');

  const requests = new OpenRequests(app.getHttpServer());
  async function stop(graceMs = 0): Promise<void> {
    app.get(EventWaiter).release();
    await requests.drain(graceMs);
    await app.close();
    await disconnect();
  }
  await app.listen(options.port, options.host).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return {
    url: await app.getUrl(),
    stop,
    lastRequestAt: () => guard.lastRequestAt,
    activeRuns: () => runs.countActive(),
  };
}
