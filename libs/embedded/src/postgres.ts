import { freeSpace } from '@andon/home';
import { existsSync } from 'node:fs';
import { loopback, newAccess, readAccess, user, writeAccess, type Access } from './access';
import { listen, type RunningServer } from './listen';
import { database, PostgresCluster } from './postgres-cluster';

// Given on the command line, so that existing data gets a new release's settings. Durability keeps its defaults.
const settings = {
  listen_addresses: loopback,
  // A socket's path ends at 107 bytes, which a home's path may exceed.
  unix_socket_directories: '',
  // Most services have a pool of their own.
  max_connections: 200,
  shared_buffers: '32MB',
  min_wal_size: '32MB',
  jit: 'off',
  log_checkpoints: 'off',
  // A failed statement may hold a password.
  log_min_error_statement: 'panic',
};

/** A write-ahead log that meets the end of the disk ends the server, so on a small one it stays small. */
const mostWalOf = (folder: string): string =>
  `${Math.floor(Math.min(256, Math.max(32, freeSpace(folder).bytes / 2 ** 20 / 8)))}MB`;

async function prepare(cluster: PostgresCluster, folder: string): Promise<Access> {
  const created = existsSync(cluster.data);
  const saved = await readAccess(folder);
  await cluster.forgetLastServer();
  if (created && saved) return saved;

  const access = saved ?? (await newAccess());
  await (created ? cluster.setPassword(access.password) : cluster.create(access.password));
  await writeAccess(folder, access);
  return access;
}

export async function startPostgres(folder: string, lockFd: number): Promise<RunningServer> {
  const cluster = await PostgresCluster.at(folder, lockFd);
  const access = await prepare(cluster, folder);
  const flagsOf = (port: number): string[] =>
    Object.entries({ ...settings, max_wal_size: mostWalOf(folder), port }).map(([name, value]) => `--${name}=${value}`);

  return listen({
    name: 'PostgreSQL',
    folder,
    access,
    readyLine: 'database system is ready to accept connections',
    url: (port) => `postgres://${user}:${access.password}@${loopback}:${port}/${database}`,
    launch: { program: cluster.program, lockFd, refusesRoot: true },
    args: (port) => ['-D', cluster.data, ...flagsOf(port)],
  });
}
