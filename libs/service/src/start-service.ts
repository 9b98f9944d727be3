import { Bus, listenOnBus, type RunningService, type ServiceOptions } from '@andon/bus';
import type { SupportService } from '@andon/run';
import { ArtifactStore, Database, EventRepository } from '@andon/store';
import type { ModuleMetadata, Provider } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { provideCredentials } from './credentials';
import { Presence } from './presence';
import { provideTexts } from './providers';
import { RefusalFilter } from './refusal.filter';

export const SERVICE_OPTIONS = Symbol('service options');

const POOL_SIZE = 3;

/** By URL. These services are idle most of the time, so those of one process share a pool. */
const pools = new Map<string, { database: Promise<Database>; users: number }>();

function borrowPool(url: string): { database: Promise<Database>; release(): Promise<void> } {
  const pool = pools.get(url) ?? { database: Database.connect(url, POOL_SIZE), users: 0 };
  pools.set(url, pool);
  pool.users++;
  return {
    database: pool.database,
    async release(): Promise<void> {
      if (--pool.users > 0) return;
      pools.delete(url);
      await (await pool.database).close();
    },
  };
}

/**
 * Starts the Nest application of intake, the scorer or the signer. Imported modules see the shared providers too.
 * `AbortSignal` aborts when the service is stopping and its grace is over.
 */
export async function startService(
  name: SupportService,
  options: ServiceOptions,
  { providers = [], imports = [], controllers }: ModuleMetadata,
): Promise<RunningService> {
  const { databaseUrl, natsUrl, env } = options;
  const bus = await Bus.connect(natsUrl, name);
  const pool = borrowPool(databaseUrl);
  const disconnect = (): Promise<unknown> => Promise.allSettled([bus.close(), pool.release()]);
  try {
    const database = await pool.database;
    const stopping = new AbortController();
    const shared: Provider[] = [
      { provide: AbortSignal, useValue: stopping.signal },
      { provide: SERVICE_OPTIONS, useValue: options },
      { provide: Bus, useValue: bus },
      { provide: Database, useValue: database },
      ...provideTexts(options, new ArtifactStore(database)),
      { provide: EventRepository, useValue: new EventRepository(database) },
      { provide: Presence, useValue: new Presence(database, name) },
      // The signer holds no stored credential.
      ...(name === 'signer' ? [] : [provideCredentials(name, env)]),
    ];
    const sharedModule = { module: class SharedModule {}, global: true, providers: shared, exports: shared };
    const app = await listenOnBus(bus, {
      imports: [sharedModule, ...imports],
      providers: [{ provide: APP_FILTER, useClass: RefusalFilter }, ...providers],
      controllers,
    });
    return {
      stop(graceMs = 0): Promise<void> {
        setTimeout(() => stopping.abort(), graceMs).unref();
        return app.close().finally(disconnect);
      },
    };
  } catch (error) {
    await disconnect();
    throw error;
  }
}
