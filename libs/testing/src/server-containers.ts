import type { Servers } from '@andon/embedded';
import { execa } from 'execa';
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

function dockerIsSetUp(): boolean {
  const folders = ['/var/run', process.env.XDG_RUNTIME_DIR, join(homedir(), '.docker', 'desktop')];
  return (
    Boolean(process.env.DOCKER_HOST) || folders.some((folder) => folder && existsSync(join(folder, 'docker.sock')))
  );
}

/** The client is asked because it answers in milliseconds, while loading testcontainers takes seconds. */
export async function dockerAnswers(): Promise<boolean> {
  if (!dockerIsSetUp()) return false;
  const result = await execa('docker', ['version', '--format', '{{.Server.Os}}'], { reject: false, timeout: 10_000 });
  return !result.failed && result.stdout === 'linux';
}

/** The oldest releases that Andon is tested with, and a database role with the embedded one's rights. */
export async function startContainers(): Promise<Servers> {
  const { GenericContainer, Wait } = await import('testcontainers');
  const password = randomBytes(24).toString('hex');
  const roles = `CREATE ROLE andon LOGIN CREATEROLE CREATEDB PASSWORD '${password}'; CREATE DATABASE andon OWNER andon;`;

  const postgres = await new GenericContainer('postgres:15-alpine')
    .withEnvironment({ POSTGRES_PASSWORD: randomBytes(24).toString('hex') })
    .withCopyContentToContainer([{ content: roles, target: '/docker-entrypoint-initdb.d/andon.sql', mode: 0o644 }])
    .withCommand(['postgres', '--max_connections=200'])
    .withExposedPorts(5432)
    // The image starts the server twice: to run the script above, and then to serve.
    .withWaitStrategy(Wait.forLogMessage('database system is ready to accept connections', 2))
    .start();
  const nats = await new GenericContainer('nats:2.9-alpine')
    .withCommand(['--jetstream', '--user', 'andon', '--pass', password])
    .withExposedPorts(4222)
    .withWaitStrategy(Wait.forLogMessage('Server is ready'))
    .start()
    .catch(async (error: unknown) => {
      await postgres.stop();
      throw error;
    });

  return {
    databaseUrl: `postgres://andon:${password}@${postgres.getHost()}:${postgres.getMappedPort(5432)}/andon`,
    natsUrl: `nats://andon:${password}@${nats.getHost()}:${nats.getMappedPort(4222)}`,
    async stop(): Promise<void> {
      await Promise.all([postgres.stop(), nats.stop()]);
    },
  };
}
