import { Bus } from '@andon/bus';
import { embeddedNatsUrl, type Servers } from '@andon/embedded';
import { subjects, type CommandReply } from '@andon/protocol';
import { Database, withDatabase } from '@andon/store';
import { Fixtures, query } from '@andon/store/testing';
import { DBOSClient } from '@dbos-inc/dbos-sdk';
import { bundleScript } from '../../bundler/script.js';
import { allReady, startNode, startService, type NodeProcess } from '../../fleet/processes';
import { requestOf, settingsWith, STEP_SERVICES } from '../../fleet/sample-run';

/** Steps at once in each worker process, on both sides. */
const SLOTS = '16';

/** One of the systems that are compared. */
export interface Side {
  workers: NodeProcess[];
  submit(runId: string): Promise<unknown>;
  /** Whether all is stored about these runs. */
  settled(runIds: string[]): Promise<boolean>;
  /** Called as its round begins and ends. */
  setActive?(active: boolean): void;
  stop(): Promise<unknown>;
}

async function connectDurable(databaseUrl: string): Promise<Database> {
  const database = await Database.connect(databaseUrl);
  if (await new Fixtures(database).flushesCommits()) return database;
  throw new Error('PostgreSQL does not flush its commits, so the figures would mean nothing.');
}

/** The built engine, and the real worker around a step that does nothing. */
export async function startAndon(
  { databaseUrl, natsUrl }: Servers,
  ANDON_HOME: string,
  engines = 1,
  nodeArgs: string[] = [],
): Promise<Side> {
  const env = { ANDON_HOME, ANDON_DATABASE_URL: databaseUrl, ANDON_NATS_URL: embeddedNatsUrl(natsUrl, 'engine') };
  const hosts = Array.from({ length: engines }, () => startService('engine', env, { nodeArgs }));
  await allReady(hosts);
  const script = await bundleScript('infra/bench/engine/andon-worker.ts', { compiled: true });
  const workers = STEP_SERVICES.map((service) => {
    const own = { ANDON_HOME, DATABASE_URL: databaseUrl, NATS_URL: embeddedNatsUrl(natsUrl, service) };
    return startNode(script, own, { args: [service, SLOTS], nodeArgs, ipc: true });
  });
  await allReady(workers);

  const [bus, database] = await Promise.all([Bus.connect(natsUrl, 'bench'), connectDurable(databaseUrl)]);
  const settings = settingsWith({ dayCostUsd: 1e6 });
  return {
    workers,
    async submit(runId): Promise<void> {
      const command = { type: 'request', request: requestOf(runId, settings), removed: { comments: 0, characters: 0 } };
      const { refusal } = await bus.ask<CommandReply>(subjects.commands, { runId, actor: 'user:bench', command });
      if (refusal) throw new Error(refusal.message);
    },
    async settled(runIds): Promise<boolean> {
      const { ready, position, published } = await new Fixtures(database).progress(runIds);
      return ready === runIds.length && published === position;
    },
    async stop(): Promise<void> {
      await Promise.all([bus.close(), database.close(), ...workers.map((worker) => worker.stop('SIGTERM'))]);
      await Promise.all(hosts.map((host) => host.stop('SIGTERM')));
    },
  };
}

/** One queue for each service, in a database of its own on the same server. */
export async function startDbos({ databaseUrl }: Servers): Promise<Side> {
  await withDatabase(databaseUrl, (server) => query(server, 'CREATE DATABASE dbos'));
  const url = Object.assign(new URL(databaseUrl), { pathname: '/dbos' }).href;
  const script = await bundleScript('infra/bench/engine/dbos-worker.ts');
  const workers: NodeProcess[] = [];
  for (const service of STEP_SERVICES) {
    workers.push(startNode(script, { DATABASE_URL: url }, { args: [service, SLOTS], ipc: true }));
    // The first makes the tables.
    await workers[0]?.ready;
  }
  await allReady(workers);

  const [client, database] = await Promise.all([DBOSClient.create({ systemDatabaseUrl: url }), connectDurable(url)]);
  const queue = { workflowName: 'perform', queueName: String(STEP_SERVICES[0]), appVersion: 'bench' };
  const open = `SELECT FROM dbos.workflow_status WHERE status IN ('ENQUEUED', 'PENDING') LIMIT 1`;
  return {
    workers,
    submit: (runId) => client.enqueue(queue, runId, 1),
    settled: async () => (await query(database, open)).length === 0,
    // Idle workers poll, which would take processor time from the other side's round.
    setActive: (active) => workers.forEach(({ child }) => child.kill(active ? 'SIGCONT' : 'SIGSTOP')),
    stop: () => Promise.all([client.destroy(), database.close(), ...workers.map((worker) => worker.stop())]),
  };
}
