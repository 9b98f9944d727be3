import { Bus, moduleOf, nestLogger, type RunningService } from '@andon/bus';
import { runRequestProviders } from '@andon/run-requests';
import { knownSecrets, Secrets } from '@andon/secrets';
import { ArtifactStore, Database, Texts } from '@andon/store';
import { APP_FILTER, APP_GUARD, NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { ErrorFilter } from './api-error';
import { ArtifactsController } from './artifacts.controller';
import { EventsController } from './events.controller';
import { accessFeature } from './access';
import { auditFeature } from './audit';
import { consoleFeature } from './console';
import { evalsFeature } from './evals';
import { evidenceFeature } from './evidence';
import { fleetFeature } from './fleet';
import { OpenRequests } from './fleet/open-requests';
import { intakeFeature } from './intake';
import { libraryFeature } from './library';
import { OPENAPI, openApiDocument } from './openapi';
import { OPTIONS, type ApiOptions } from './options';
import { RunViews } from './run-views';
import { RunsController } from './runs.controller';
import { countActiveRuns, StatusController } from './status.controller';
import { TokenGuard } from './token.guard';
import { Wakeups } from './wakeups';

export type { ApiOptions };

const FEATURES = [
  // First, so that no other feature's middleware is reached past the front door.
  accessFeature,
  auditFeature,
  consoleFeature,
  evalsFeature,
  evidenceFeature,
  fleetFeature,
  intakeFeature,
  libraryFeature,
];

export interface RunningApi extends RunningService {
  url: string;
  lastRequestAt(): number;
  activeRuns(): Promise<number>;
}

export async function start(options: ApiOptions): Promise<RunningApi> {
  const { databaseUrl, natsUrl, env, token } = options;
  const controllers = [
    ArtifactsController,
    EventsController,
    StatusController,
    RunsController,
    ...FEATURES.flatMap((feature) => feature.controllers ?? []),
  ];
  const document = openApiDocument(controllers);
  const [database, bus] = await Promise.all([Database.connect(databaseUrl, 4), Bus.connect(natsUrl, 'api')]);
  const artifacts = new ArtifactStore(database);
  const secrets = new Secrets(knownSecrets({ ...env, ANDON_TOKEN: token }, [databaseUrl, natsUrl]));
  const module = moduleOf(bus, {
    controllers,
    providers: [
      { provide: OPTIONS, useValue: options },
      { provide: Database, useValue: database },
      { provide: ArtifactStore, useValue: artifacts },
      { provide: Secrets, useValue: secrets },
      { provide: Texts, useValue: new Texts(artifacts, secrets) },
      { provide: APP_GUARD, useExisting: TokenGuard },
      { provide: APP_FILTER, useClass: ErrorFilter },
      { provide: OPENAPI, useValue: document },
      ...FEATURES.flatMap((feature) => feature.providers ?? []),
      ...runRequestProviders(env),
      RunViews,
      TokenGuard,
      Wakeups,
    ],
  });
  const app = await NestFactory.create<NestExpressApplication>(module, new ExpressAdapter(), {
    logger: nestLogger,
    abortOnError: false,
    bodyParser: false,
    forceCloseConnections: true,
  });
  for (const feature of FEATURES) await feature.mount?.(app);
  // Room for a ticket, a project file and a workflow at their limits, with every character escaped.
  app.useBodyParser('json', { limit: '5mb' });
  app.disable('x-powered-by').disable('etag');

  const requests = new OpenRequests(app.getHttpServer());
  async function stop(graceMs = 0): Promise<void> {
    app.get(Wakeups).release();
    await requests.drain(graceMs);
    await app.close();
    await Promise.all([bus.close(), database.close()]);
  }
  await app.listen(options.port, options.host).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  const guard = app.get(TokenGuard);
  return {
    url: await app.getUrl(),
    stop,
    lastRequestAt: () => guard.lastRequestAt,
    activeRuns: () => countActiveRuns(database),
  };
}
