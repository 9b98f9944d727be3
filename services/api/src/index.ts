import { nestLogger, type RunningService } from '@andon/bus';
import { sharedModule, startConnected, type Connections } from '@andon/service';
import { RunListRepository } from '@andon/store';
import { DiscoveryModule, NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { AccessSettings } from './access/access-settings';
import { AuthGuard } from './access/auth.guard';
import { AppModule } from './app.module';
import { EventWaiter } from './events/event-waiter';
import { OpenRequests } from './http/open-requests';
import { provideOpenApi } from './http/openapi';
import { IntakeClient } from './intake/intake-client';
import type { ApiOptions } from './options';

export type { ApiOptions };

export interface RunningApi extends RunningService {
  url: string;
  lastRequestAt(): number;
  activeRuns(): Promise<number>;
}

async function listen(options: ApiOptions, connections: Connections): Promise<RunningApi> {
  const shared = sharedModule('api', options, connections, [IntakeClient, provideOpenApi]);
  const app = await NestFactory.create<NestExpressApplication>(
    { module: AppModule, imports: [{ ...shared, imports: [DiscoveryModule] }] },
    new ExpressAdapter(),
    { logger: nestLogger, abortOnError: false, bodyParser: false, forceCloseConnections: true },
  );
  const [settings, guard, runs] = [app.get(AccessSettings), app.get(AuthGuard), app.get(RunListRepository)];
  app.set('trust proxy', (_address: string, hop: number) => hop < settings.current.trustedProxies);
  app.disable('x-powered-by').disable('etag');

  const requests = new OpenRequests(app.getHttpServer());
  async function stop(graceMs = 0): Promise<void> {
    app.get(EventWaiter).release();
    await requests.drain(graceMs);
    await app.close();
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

export function start(given: ApiOptions): Promise<RunningApi> {
  // As a variable, the token is cleared from text like any other credential.
  const options = { ...given, env: { ...given.env, ANDON_TOKEN: given.token } };
  return startConnected('api', options, { poolSize: 4 }, (connections) => listen(options, connections));
}
