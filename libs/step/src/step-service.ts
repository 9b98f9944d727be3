import { Bus, listenOnBus, type Delivery, type RunningService, type ServiceOptions } from '@andon/bus';
import { homeOf } from '@andon/home';
import { subjects, workSchema } from '@andon/protocol';
import type { StepService } from '@andon/run';
import { knownSecrets, Secrets } from '@andon/secrets';
import { ArtifactStore, Database, Texts } from '@andon/store';
import { Workspaces } from '@andon/workspace';
import { Controller, type Type } from '@nestjs/common';
import { Ctx, EventPattern, Payload } from '@nestjs/microservices';
import { Agents } from './agents';
import { Credentials, ENV } from './credentials';
import { Dossier } from './dossier';
import type { StepHandler } from './job';
import { HANDLER, SERVICE, Worker } from './worker';

const SLOTS = 4;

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
export async function startStepService(
  service: StepService,
  handler: Type<StepHandler>,
  { databaseUrl, natsUrl, env }: ServiceOptions,
  ownProviders: Type[] = [],
  ownControllers: Type[] = [],
): Promise<RunningService> {
  const [database, bus] = await Promise.all([Database.connect(databaseUrl), Bus.connect(natsUrl, service)]);
  const artifacts = new ArtifactStore(database);
  const secrets = new Secrets(knownSecrets(env, [databaseUrl, natsUrl]));
  const providers = [
    { provide: SERVICE, useValue: service },
    { provide: ENV, useValue: env },
    { provide: ArtifactStore, useValue: artifacts },
    { provide: Secrets, useValue: secrets },
    { provide: Texts, useValue: new Texts(artifacts, secrets) },
    { provide: Workspaces, useValue: new Workspaces({ cacheDir: homeOf(env).cache, artifacts }) },
    { provide: HANDLER, useClass: handler },
    Agents,
    Credentials,
    Dossier,
    Worker,
    ...ownProviders,
  ];
  const app = await listenOnBus(bus, { controllers: [controllerOf(service), ...ownControllers], providers }, SLOTS);
  return {
    async stop(): Promise<void> {
      await app.close();
      await Promise.all([bus.close(), database.close()]);
    },
  };
}
