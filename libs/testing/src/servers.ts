import { startServers, type Servers } from '@andon/embedded';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dockerAnswers, startContainers } from './server-containers';

async function startEmbedded(): Promise<Servers> {
  const folder = await mkdtemp(join(tmpdir(), 'andon-servers-'));
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  const servers = await startServers(folder).catch(async (error: unknown) => {
    await remove();
    throw error;
  });
  return { ...servers, stop: () => servers.stop().then(remove) };
}

/** An empty PostgreSQL and JetStream. ANDON_TEST_SERVERS=embedded keeps them out of Docker. */
export async function startTestServers(): Promise<Servers> {
  const inDocker = process.env.ANDON_TEST_SERVERS !== 'embedded' && (await dockerAnswers());
  return inDocker ? startContainers() : startEmbedded();
}
