import { Bus } from '@andon/bus';
import { runRequestProviders } from '@andon/run-requests';
import { provideRepositories, provideTexts } from '@andon/service';
import { ArtifactStore, Database, EventRepository, RunListRepository } from '@andon/store';
import { Module, type DynamicModule, type Type } from '@nestjs/common';
import { DiscoveryModule, DiscoveryService } from '@nestjs/core';
import { OPENAPI, openApiDocument } from './http/openapi';
import { IntakeClient } from './intake/intake-client';
import { OPTIONS, type ApiOptions } from './options';

/** What every module may inject: the options, the bus and the store. */
@Module({ imports: [DiscoveryModule] })
export class CoreModule {
  static forRoot(options: ApiOptions, database: Database, bus: Bus): DynamicModule {
    const { env, token } = options;
    const providers = [
      { provide: OPTIONS, useValue: options },
      { provide: Bus, useValue: bus },
      { provide: Database, useValue: database },
      ...provideTexts({ ...options, env: { ...env, ANDON_TOKEN: token } }, new ArtifactStore(database)),
      {
        provide: OPENAPI,
        inject: [DiscoveryService],
        useFactory: (discovery: DiscoveryService) =>
          openApiDocument(discovery.getControllers().map(({ metatype }) => metatype as Type)),
      },
      ...runRequestProviders(env),
      ...provideRepositories(EventRepository, RunListRepository),
      IntakeClient,
    ];
    return { module: CoreModule, global: true, providers, exports: providers };
  }
}
