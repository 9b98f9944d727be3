import { Api } from '@andon/client';
import { embeddedNatsUrl, startServers } from '@andon/embedded';
import type { ServiceName } from '@andon/run';
import { startScriptedModel, type Script, type ScriptedModel } from '@andon/scripted-model';
import { Database } from '@andon/store';
import { writeFiles } from '@andon/testing';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from './harness';
import { startService, urlOf, type NodeProcess, type StartOptions } from './processes';
import { hashOf } from './sample-run';

/** A server that comes back at the same address. */
export interface Server {
  url: string;
  stop(): Promise<void>;
  restart(meanwhile: () => Promise<unknown>): Promise<void>;
}

export type Replica = NodeProcess & { name: ServiceName; host: string };

export interface Installation {
  /** `crash` is an immediate shutdown, after which it has to recover from its write-ahead log. */
  postgres: Server & { crash(): void };
  nats: Server & { wipe: () => void };
  model: ScriptedModel;
  database: Database;
  api: Api;
  replicas: Set<Replica>;
  /** Each `host` has a home of its own, so that replicas share only the servers. */
  start(name: ServiceName, options?: StartOptions & { host?: string }): Replica;
}

async function startServer(folder: string, name: 'postgres' | 'nats'): Promise<Server> {
  async function start(): Promise<{ url: string; stop(): Promise<void> }> {
    const servers = await startServers(folder, { postgres: name === 'postgres', nats: name === 'nats' });
    return { url: String(servers.databaseUrl ?? servers.natsUrl), stop: () => servers.stop() };
  }
  let running = await start();
  const { url } = running;
  return {
    url,
    stop: () => running.stop(),
    async restart(meanwhile): Promise<void> {
      await running.stop();
      await meanwhile();
      running = await start();
      if (running.url !== url) throw new Error(`Another program took the port of ${name} while it was down.`);
    },
  };
}

/** The built services in processes of their own, with real servers, git and sandboxes, and a scripted model. */
export async function install(scratch: Scratch, script: Script, config: object, moreEnv = {}): Promise<Installation> {
  const folder = join(scratch.folder, 'servers');
  const postgres = scratch.use(await startServer(folder, 'postgres'));
  const nats = scratch.use(await startServer(folder, 'nats'));
  const [model, database] = await Promise.all([startScriptedModel(script), Database.connect(postgres.url)]);
  scratch.use({ stop: () => Promise.all([database.close(), model.close()]) });
  const replicas = new Set<Replica>();
  scratch.use({ stop: () => Promise.all([...replicas].map((replica) => replica.stop())) });
  const token = hashOf(folder);

  const start: Installation['start'] = (name, { host = name, ...options } = {}) => {
    const ANDON_HOME = join(scratch.folder, 'hosts', host);
    writeFiles(ANDON_HOME, { 'config.yaml': JSON.stringify({ executor: 'anthropic', ...config }) });
    const servers = { ANDON_DATABASE_URL: postgres.url, ANDON_NATS_URL: embeddedNatsUrl(nats.url, name) };
    const provider = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'key-of-the-scripted-model' };
    const env = { ANDON_HOME, ANDON_TOKEN: token, ANDON_LOG_LEVEL: 'info', ...servers, ...provider, ...moreEnv };
    const replica = { ...startService(name, env, options), name, host };
    replicas.add(replica);
    void replica.ended.then(() => replicas.delete(replica));
    return replica;
  };

  await start('engine').ready;
  const api = new Api(await urlOf(start('api')), token);
  const postmaster = (): number => parseInt(readFileSync(join(folder, 'postgres/data/postmaster.pid'), 'utf8'));
  return {
    postgres: { ...postgres, crash: () => process.kill(postmaster(), 'SIGQUIT') },
    nats: { ...nats, wipe: () => rmSync(join(folder, 'nats/jetstream'), { recursive: true }) },
    ...{ model, database, api, replicas, start },
  };
}
