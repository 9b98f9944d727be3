import { Bus } from '@andon/bus';
import { subjects, type CommandReply } from '@andon/protocol';
import { stepHolding, type Run } from '@andon/run';
import { Database, EventRepository } from '@andon/store';
import { query } from '@andon/store/testing';
import { passOf, requestOf, runIdOf, settingsWith } from '../../../infra/fleet/sample-run';
import { start } from '../src';

export const ROOMY = settingsWith({ dayCostUsd: 1e6 });
let runsSoFar = 0;

/** Two real engines, and a test that speaks to them as the API and the workers would. */
export async function startEngines(servers: { databaseUrl: string; natsUrl: string }, env = {}) {
  const engines = await Promise.all([1, 2].map(() => start({ ...servers, env })));
  const [bus, database] = await Promise.all([
    Bus.connect(servers.natsUrl, 'test'),
    Database.connect(servers.databaseUrl),
  ]);

  const command = (runId: string, sent: object) =>
    bus.ask<CommandReply>(subjects.commands, { runId, actor: 'user:test', command: sent });

  async function request(more: object = {}) {
    const id = runIdOf(++runsSoFar);
    await command(id, { type: 'request', request: { ...requestOf(id, ROOMY), ...more } });
    return id;
  }

  /** Gives `run` or `refusal`. */
  const claim = (service, worker = 'worker') =>
    bus.ask<CommandReply & { run?: Run }>(subjects.claims(service), { runId: runIdOf('any'), step: 1, worker });

  const end = (run: Run, ending: object = { kind: 'finished', guards: [], result: passOf(run) }) =>
    bus.ask<CommandReply>(subjects.results(stepHolding(run, run.token).service), {
      runId: run.id,
      token: run.token,
      ending,
    });

  /** Performs one step of each service, in order. */
  async function pass(...services: string[]) {
    for (const service of services) await end((await claim(service)).run);
  }

  /** Settings under which this much is left today, whatever earlier tests were charged. */
  async function withDayLeft(usd: number) {
    const [today] = await query<{ usd: number }>(
      database,
      `SELECT cost_micro_usd::float8 / 1e6 AS usd FROM daily_spend WHERE day = (now() AT TIME ZONE 'UTC')::date`,
    );
    return settingsWith({ dayCostUsd: usd + (today?.usd ?? 0) });
  }

  async function cancelAll() {
    const active = await query<{ id: string }>(database, 'SELECT id FROM runs WHERE active');
    await Promise.allSettled(active.map(({ id }) => command(id, { type: 'cancel' })));
  }

  async function stop() {
    await Promise.all([...engines.map((engine) => engine.stop()), bus.close(), database.close()]);
  }

  const read = (id: string) => new EventRepository(database).readRun(id);
  const events = (stream: string) => new EventRepository(database).readStream(stream);
  return { bus, database, command, request, claim, end, pass, withDayLeft, cancelAll, read, events, stop };
}

export type Engines = Awaited<ReturnType<typeof startEngines>>;

export const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** The events that JetStream holds, once it holds `count`. */
export async function published(bus: Bus, count: number) {
  const consumer = await bus.jetStream.consumers.get('ANDON_EVENTS');
  const events = [];
  for await (const message of await consumer.fetch({ max_messages: count, expires: 60_000 }))
    events.push(message.json<{ data: unknown }>());
  return events;
}
