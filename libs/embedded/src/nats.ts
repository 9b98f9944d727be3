import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loopback, newAccess, readAccess, user, writeAccess } from './access';
import { listen, type RunningServer } from './listen';
import { findProgram } from './programs';

export async function startNats(folder: string, lockFd: number): Promise<RunningServer> {
  const [program] = await findProgram('nats-server');
  const accessFile = join(folder, 'access.json');
  const access = (await readAccess(accessFile)) ?? (await newAccess());
  await writeAccess(accessFile, access);

  const configFile = join(folder, 'server.conf');
  await writeFile(configFile, `authorization { user: "${user}", password: "${access.password}" }\n`, { mode: 0o600 });

  return listen({
    name: 'nats-server',
    access,
    accessFile,
    readyLine: 'Server is ready',
    url: (port) => `nats://${user}:${access.password}@${loopback}:${port}`,
    launch: (port) => ({
      program: program.path,
      args: ['--config', configFile, '--addr', loopback, '--port', String(port), '--jetstream', '--store_dir', folder],
      logFile: join(folder, 'server.log'),
      lockFd,
    }),
  });
}
