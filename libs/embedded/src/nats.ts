import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { loopback, newAccess, readAccess, user, writeAccess } from './access';
import { listen, type RunningServer } from './listen';
import { natsAccounts, type NatsUser } from './nats-accounts';
import { findProgram } from './programs';

const passwordOf = (owners: string, name: NatsUser): string => createHmac('sha256', owners).update(name).digest('hex');

/** A user's own address, from the one that `startServers` gave. Nobody can work back from it to the owner's. */
export function embeddedNatsUrl(ownersUrl: string, name: NatsUser): string {
  const url = new URL(ownersUrl);
  return `nats://${name}:${passwordOf(url.password, name)}@${url.host}`;
}

// Left alone, the server allows streams a share of the disk that is free, and opens none whose bound is above that.
const STORAGE = 'jetstream { max_file_store: 1TB }\n';

/** After one write has failed, the server turns JetStream off for good. It says which in its greeting. */
async function hasJetStreamOff(url: string): Promise<boolean> {
  const socket = connect(Number(new URL(url).port), loopback);
  try {
    const [greeting] = (await once(socket, 'data', { signal: AbortSignal.timeout(2000) })) as [Buffer];
    return !greeting.includes('"jetstream":true');
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

export async function startNats(folder: string, lockFd: number): Promise<RunningServer> {
  const [program] = await findProgram('nats-server');
  const access = (await readAccess(folder)) ?? (await newAccess());
  await writeAccess(folder, access);

  const configFile = join(folder, 'server.conf');
  const { password } = access;
  const accounts = natsAccounts((name) => `"${passwordOf(password, name)}"`, [{ user, password }]);
  await writeFile(configFile, STORAGE + accounts, { mode: 0o600 });

  const server = await listen({
    name: 'nats-server',
    folder,
    access,
    readyLine: 'Server is ready',
    url: (port) => `nats://${user}:${access.password}@${loopback}:${port}`,
    launch: { program: program.path, lockFd },
    args: (port) => [
      '--config',
      configFile,
      '--addr',
      loopback,
      `--port=${port}`,
      '--jetstream',
      '--store_dir',
      folder,
    ],
  });
  return { ...server, needsRestart: async (diskWasFull) => diskWasFull || hasJetStreamOff(server.url) };
}
