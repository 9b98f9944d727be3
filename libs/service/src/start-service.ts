import { listenOnBus, type RunningService, type ServiceOptions } from '@andon/bus';
import type { SupportService } from '@andon/run';
import type { ModuleMetadata } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { startConnected } from './connections';
import { provideCredentials } from './credentials';
import { sharedModule } from './providers';
import { RefusalFilter } from './refusal.filter';

/**
 * Starts the Nest application of intake, the scorer or the signer. `AbortSignal` aborts when the service is stopping and
 * its grace is over.
 */
export function startService(
  name: SupportService,
  options: ServiceOptions,
  { providers = [], controllers }: Pick<ModuleMetadata, 'providers' | 'controllers'>,
): Promise<RunningService> {
  // These services are idle most of the time, so those of one process share a pool.
  return startConnected<RunningService>(name, options, { poolSize: 3, sharesPool: true }, async (connections) => {
    const stopping = new AbortController();
    const shared = sharedModule(name, options, connections, [
      { provide: AbortSignal, useValue: stopping.signal },
      // The signer holds no stored credential.
      ...(name === 'signer' ? [] : [provideCredentials(name, options.env)]),
    ]);
    const app = await listenOnBus(connections.bus, {
      imports: [shared],
      providers: [{ provide: APP_FILTER, useClass: RefusalFilter }, ...providers],
      controllers,
    });
    return {
      stop(graceMs = 0): Promise<void> {
        setTimeout(() => stopping.abort(), graceMs).unref();
        return app.close();
      },
    };
  });
}
