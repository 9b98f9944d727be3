import { listenOnBus, type Delivery, type RunningService, type ServiceOptions } from '@andon/bus';
import { CacheUse } from '@andon/cache';
import { homeOf } from '@andon/home';
import { subjects, workSchema } from '@andon/protocol';
import type { StepService } from '@andon/run';
import { provideCredentials, provideTexts, startConnected } from '@andon/service';
import { ArtifactStore, retryOutages } from '@andon/store';
import { zeroStepMetrics } from '@andon/telemetry';
import { Workspaces } from '@andon/workspace';
import { Controller, type Type } from '@nestjs/common';
import { Ctx, EventPattern, Payload } from '@nestjs/microservices';
import { Agents } from './agents';
import { FullDiskHandler } from './full-disk';
import type { StepHandler } from './job';
import { HANDLER, SERVICE, Worker } from './worker';

export const ENV = Symbol('env');

const SLOTS = 4;

export interface StepServiceOptions extends ServiceOptions {
  /** How many steps this replica works on at once. */
  concurrency?: number;
}

function controllerOf(service: StepService): Type {
  @Controller()
  class WorkController {
    constructor(private readonly worker: Worker) {}

    @EventPattern<string>(subjects.work(service))
    take(@Payload() message: unknown, @Ctx() delivery: Delivery): Promise<void> {
      return this.worker.take(workSchema.parse(message), delivery);
    }
  }
  return WorkController;
}

/** Starts the Nest application of a step service around the handler that is particular to it. */
export function startStepService(
  service: StepService,
  handler: Type<StepHandler>,
  options: StepServiceOptions,
  ownProviders: Type[] = [],
  ownControllers: Type[] = [],
): Promise<RunningService> {
  const { env, concurrency = SLOTS } = options;
  return startConnected<RunningService>(service, options, { poolSize: 2 }, async ({ database, bus }) => {
    // A step that failed for a restart of PostgreSQL would pay for its model calls again.
    const artifacts = new ArtifactStore(database, 'skip', retryOutages);
    const cacheDir = homeOf(env).cache;
    zeroStepMetrics(service);
    const providers = [
      { provide: SERVICE, useValue: service },
      { provide: ENV, useValue: env },
      ...provideTexts(options, artifacts),
      { provide: Workspaces, useValue: new Workspaces({ cacheDir, artifacts }) },
      { provide: CacheUse, useValue: CacheUse.of(cacheDir) },
      handler,
      { provide: HANDLER, useFactory: (own: StepHandler) => new FullDiskHandler(own, cacheDir), inject: [handler] },
      Agents,
      provideCredentials(service, env),
      Worker,
      ...ownProviders,
    ];
    const controllers = [controllerOf(service), ...ownControllers];
    const app = await listenOnBus(bus, { controllers, providers }, concurrency);
    return {
      stop(graceMs = 0): Promise<void> {
        app.get(Worker).allowGrace(graceMs);
        return app.close();
      },
    };
  });
}
