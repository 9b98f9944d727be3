import { Bus } from '@andon/bus';
import { runRequestProviders } from '@andon/run-requests';
import { knownSecrets, Secrets } from '@andon/secrets';
import { provideRepositories } from '@andon/service';
import { ArtifactStore, Database, EventRepository, RunListRepository, Texts } from '@andon/store';
import { Module, type DynamicModule, type Type } from '@nestjs/common';
import { DiscoveryModule, DiscoveryService } from '@nestjs/core';
import { OPENAPI, openApiDocument } from './http/openapi';
import { IntakeClient } from './intake/intake-client';
import { OPTIONS, type ApiOptions } from './options';

/** What every module may inject: the options, the bus and the store. */
@Module({ imports: [DiscoveryModule] })
export class CoreModule {
  static forRoot(options: ApiOptions, database: Database, bus: Bus): DynamicModule {
    const { databaseUrl, natsUrl, env, token } = options;
    const artifacts = new ArtifactStore(database);
    const secrets = new Secrets(knownSecrets({ ...env, ANDON_TOKEN: token }, [databaseUrl, natsUrl]));
    const providers = [
      { provide: OPTIONS, useValue: options },
      { provide: Bus, useValue: bus },
      { provide: Database, useValue: database },
      { provide: ArtifactStore, useValue: artifacts },
      { provide: Secrets, useValue: secrets },
      { provide: Texts, useValue: new Texts(artifacts, secrets) },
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
