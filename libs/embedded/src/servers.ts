import { requireSpace, SPACE_TO_WRITE, tryLock } from '@andon/home';
import { chmod, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { EmbeddedServerError } from './embedded-server-error';
import type { RunningServer } from './listen';
import { startNats } from './nats';
import { startPostgres } from './postgres';
import { supervise, type Supervised } from './supervise';

export interface WhichServers {
  postgres: boolean;
  nats: boolean;
}

interface ServerExit {
  server: keyof WhichServers;
  /** How it ended, and where its log is. */
  message: string;
}

export interface ServerOptions {
  /** Called when a server ends without `stop`, unless a full disk ended it. The other one keeps running until `stop`. */
  onExit?: (exit: ServerExit) => void;
  /** How long the servers of a previous owner may take to end. */
  lockWaitSeconds?: number;
}

type UrlIf<Wanted extends boolean> = Wanted extends true ? string : undefined;

export interface Servers<Which extends WhichServers = { postgres: true; nats: true }> {
  databaseUrl: UrlIf<Which['postgres']>;
  natsUrl: UrlIf<Which['nats']>;
  stop(): Promise<void>;
}

const starters = { postgres: startPostgres, nats: startNats };

async function startOne(server: keyof WhichServers, parent: string, options: ServerOptions): Promise<Supervised> {
  const folder = join(parent, server);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await chmod(folder, 0o700);
  // The server inherits the lock, so it lasts until both have ended, however they end, and nothing else uses the data.
  const lock = await tryLock(folder, 'exclusive', options.lockWaitSeconds ?? 20);
  if (!lock) {
    const remedy = 'Stop it with `andon down`, or choose another ANDON_HOME.';
    throw new EmbeddedServerError(`Another Andon uses the servers in ${folder}. ${remedy}`);
  }
  const start = (): Promise<RunningServer> => {
    requireSpace(folder, SPACE_TO_WRITE);
    return starters[server](folder, lock.fd);
  };
  const running = await supervise(folder, start).catch((error: unknown) => {
    lock.release();
    throw error;
  });

  void running.lost.then((how) => options.onExit?.({ server, message: `The ${server} server ${how}` }));
  return { ...running, stop: () => running.stop().then(() => lock.release()) };
}

/** Starts Andon's own servers, with their data in `folder/postgres` and `folder/nats`. They end with this process. */
export async function startServers<const Which extends WhichServers = { postgres: true; nats: true }>(
  folder: string,
  which: Which = { postgres: true, nats: true } as Which,
  options: ServerOptions = {},
): Promise<Servers<Which>> {
  const results = await Promise.allSettled(
    (['postgres', 'nats'] as const).map(async (server) =>
      which[server] ? startOne(server, resolve(folder), options) : undefined,
    ),
  );
  const started = results.map((result) => (result.status === 'fulfilled' ? result.value : undefined));
  const stop = async (): Promise<void> => {
    await Promise.all(started.map(async (server) => server?.stop()));
  };

  const failure = results.find((result) => result.status === 'rejected');
  if (failure) {
    await stop();
    throw failure.reason;
  }
  return { databaseUrl: started[0]?.url, natsUrl: started[1]?.url, stop } as Servers<Which>;
}
