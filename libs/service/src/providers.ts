import { Bus, type ServiceOptions } from '@andon/bus';
import { homeOf } from '@andon/home';
import type { ServiceName } from '@andon/run';
import { ConfigFile, Idempotency, Inboxes, Libraries, LibraryLog, Recorder, Runs } from '@andon/run-requests';
import { knownSecrets, Secrets } from '@andon/secrets';
import {
  ArtifactStore,
  BookmarkRepository,
  Database,
  EventRepository,
  FleetRepository,
  RunListRepository,
  TaskRepository,
  Texts,
  TicketRunRepository,
} from '@andon/store';
import type { DynamicModule, Provider } from '@nestjs/common';
import type { Connections } from './connections';
import { Presence } from './presence';

export const SERVICE_OPTIONS = Symbol('service options');

/** `ArtifactStore`, and `Texts`, which clears what it stores of every credential that `Secrets` knows. */
export function provideTexts(
  { databaseUrl, natsUrl, env, withheld = [] }: ServiceOptions,
  artifacts: ArtifactStore,
): Provider[] {
  const secrets = new Secrets([...withheld, ...knownSecrets(env, [databaseUrl, natsUrl])]);
  return [
    { provide: ArtifactStore, useValue: artifacts },
    { provide: Secrets, useValue: secrets },
    { provide: Texts, useValue: new Texts(artifacts, secrets) },
  ];
}

/** What every module of the API, intake, the scorer or the signer may inject, with the service's `own` additions. */
export function sharedModule(
  name: ServiceName,
  options: ServiceOptions,
  { database, bus }: Connections,
  own: Provider[],
): DynamicModule {
  const providers = [
    { provide: SERVICE_OPTIONS, useValue: options },
    { provide: Bus, useValue: bus },
    { provide: Database, useValue: database },
    { provide: ConfigFile, useValue: new ConfigFile(homeOf(options.env)) },
    { provide: Presence, useValue: new Presence(new FleetRepository(database), name) },
    ...provideTexts(options, new ArtifactStore(database)),
    ...[BookmarkRepository, EventRepository, RunListRepository, TaskRepository, TicketRunRepository],
    ...[Idempotency, Inboxes, Libraries, LibraryLog, Recorder, Runs],
    ...own,
  ];
  return { module: class SharedModule {}, global: true, providers, exports: providers };
}
