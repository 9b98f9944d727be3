import { Bus } from '@andon/bus';
import { embeddedNatsUrl } from '@andon/embedded';
import { subjects } from '@andon/protocol';
import { Database } from '@andon/store';
import { DBOSClient } from '@dbos-inc/dbos-sdk';
import { startNode, startService } from '../../fleet/processes';
import { requestOf, settingsWith, STEP_SERVICES } from '../../fleet/sample-run';

/** Steps at once in each worker process, on both sides. */
export const SLOTS = 16;

const startWorker = (script, env, SERVICE, nodeArgs = []) =>
  startNode([...nodeArgs, script], { ...env, SERVICE, SLOTS, WITH_CHANNEL: 1 });

async function checkDurable(database) {
  const [{ durable }] = await database.rows(
    `SELECT current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on' AS durable`,
  );
  if (!durable) throw new Error('PostgreSQL does not flush its commits, so the figures would mean nothing.');
}

/** The built engine, and the real worker around a step that does nothing. */
export async function startAndon({ databaseUrl, natsUrl, home, script, engines = 1, nodeArgs }) {
  const env = { ANDON_HOME: home, ANDON_DATABASE_URL: databaseUrl, ANDON_NATS_URL: embeddedNatsUrl(natsUrl, 'engine') };
  const hosts = Array.from({ length: engines }, () => startService('engine', env, { nodeArgs }));
  await Promise.all(hosts.map(({ ready }) => ready));
  const envOf = (service) => ({
    ANDON_HOME: home,
    DATABASE_URL: databaseUrl,
    NATS_URL: embeddedNatsUrl(natsUrl, service),
  });
  const workers = STEP_SERVICES.map((service) => startWorker(script, envOf(service), service, nodeArgs));
  await Promise.all(workers.map(({ ready }) => ready));

  const [bus, database] = await Promise.all([Bus.connect(natsUrl, 'bench'), Database.connect(databaseUrl)]);
  await checkDurable(database);
  const settings = settingsWith({ dayCostUsd: 1e6 });
  return {
    workers,
    async submit(runId) {
      const command = { type: 'request', request: requestOf(runId, settings), removed: { comments: 0, characters: 0 } };
      const { refusal } = await bus.ask(subjects.commands, { runId, actor: 'user:bench', command });
      if (refusal) throw new Error(refusal.message);
    },
    /** Every run is ready, and every event is published. */
    async settled(runIds) {
      const [{ ready, published }] = await database.rows(
        `SELECT count(*) AS ready, (SELECT position FROM relay) = (SELECT max(position) FROM events) AS published
         FROM runs WHERE id = ANY ($1) AND status = 'ready'`,
        [runIds],
      );
      return ready === runIds.length && published;
    },
    async stop() {
      await Promise.all([bus.close(), database.close(), ...workers.map(({ end }) => end('SIGTERM'))]);
      await Promise.all(hosts.map(({ end }) => end('SIGTERM')));
    },
  };
}

/** One queue for each service, in a database of its own on the same server. */
export async function startDbos({ databaseUrl, script }) {
  const server = await Database.connect(databaseUrl);
  await server.rows('CREATE DATABASE dbos');
  await server.close();
  const DATABASE_URL = Object.assign(new URL(databaseUrl), { pathname: '/dbos' }).href;

  // The first makes the tables.
  const workers = [startWorker(script, { DATABASE_URL }, STEP_SERVICES[0])];
  await workers[0].ready;
  workers.push(...STEP_SERVICES.slice(1).map((service) => startWorker(script, { DATABASE_URL }, service)));
  await Promise.all(workers.map(({ ready }) => ready));

  const client = await DBOSClient.create({ systemDatabaseUrl: DATABASE_URL });
  const database = await Database.connect(DATABASE_URL);
  await checkDurable(database);
  const signal = (name) => workers.forEach(({ child }) => child.kill(name));
  const queue = { workflowName: 'perform', queueName: STEP_SERVICES[0], appVersion: 'bench' };
  return {
    workers,
    submit: (runId) => client.enqueue(queue, runId, 1),
    settled: async () =>
      (await database.rows(`SELECT FROM dbos.workflow_status WHERE status IN ('ENQUEUED', 'PENDING') LIMIT 1`))
        .length === 0,
    // Idle workers poll, which would take processor time from the other side's round.
    rest: () => signal('SIGSTOP'),
    wake: () => signal('SIGCONT'),
    stop: () => Promise.all([client.destroy(), database.close(), ...workers.map(({ end }) => end())]),
  };
}
