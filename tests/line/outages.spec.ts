import { Bus } from '@andon/bus';
import { withDatabase } from '@andon/store';
import { query as runSql } from '@andon/store/testing';
import { createSite, eventually, fixTotal, startTestServers, TICKET, wrote, type Site } from '@andon/testing';

let servers: Awaited<ReturnType<typeof startTestServers>>;
let site: Site;
const processes: ReturnType<Site['andon']>[] = [];

function launch(...args: string[]) {
  const child = site.andon(...args);
  processes.push(child);
  return { child };
}

async function upWithout(...services: string[]) {
  expect((await site.andon('up', '--detach', '--without', ...services)).exitCode).toBe(0);
}

async function detach() {
  return (await site.json('run', TICKET, '--repo', site.repo(), '--detach')).id;
}

beforeAll(async () => {
  servers = await startTestServers();
  site = await createSite(
    {},
    { ANDON_DATABASE_URL: servers.databaseUrl, ANDON_NATS_URL: servers.natsUrl, ANDON_DRAIN_SECONDS: '0' },
  );
});

afterEach(async () => {
  for (const child of processes.splice(0)) {
    child.kill();
    await child;
  }
  await site.andon('down');
  site.configure({});
});

afterAll(async () => {
  await site.close();
  await servers.stop();
});

it('escalates when neither a reviewer nor the gate answers, and continues from the review once they are back', async () => {
  site.configure({ limits: { unreachableSeconds: 1 } });
  await upWithout('reviewer', 'gate');
  const run = await site.run(site.repo());
  expect(run.reason).toMatchObject({
    code: 'reviewer_unreachable',
    message: expect.stringContaining('No reviewer service answered'),
  });

  site.configure({});
  launch('service', 'reviewer');
  launch('service', 'gate');
  expect(await site.resume('retry', run.id)).toMatchObject({ status: 'ready', attempts: 1 });
});

it('gives up on a worker that dies on every try, and charges each try', async () => {
  await upWithout('triage');
  site.play({ TRIAGE: [[{ hang: true }]] });
  const id = await detach();
  for (const tries of [1, 2, 3]) {
    const { child } = launch('service', 'triage');
    await eventually(() => site.model.requests.length === tries);
    child.kill('SIGKILL');
    await child;
  }

  expect((await site.json('wait', id)).reason?.code).toBe('worker_unreachable');
  const released = (await site.events(id)).filter((event) => event.type === 'step.released').map((event) => event.data);
  expect(released).toMatchObject(Array(3).fill({ cause: 'lost', usage: { estimated: true } }));
});

it('loses no run and repeats no finished step when the bus is wiped and the services restart', async () => {
  await upWithout('coder');
  site.play({ IMPLEMENT: [[...fixTotal(), wrote()]] });
  const id = await detach();
  await eventually(async () => (await site.json('show', id)).steps.at(-1)?.node === 'code');
  await site.andon('down');

  const bus = await Bus.connect(servers.natsUrl, 'test');
  const { streams } = await bus.jetStream.jetstreamManager();
  for (const name of ['ANDON_WORK', 'ANDON_EVENTS']) await streams.delete(name);

  expect(await site.json('wait', id)).toMatchObject({ status: 'ready' });
  expect([site.model.from('TRIAGE').length, site.model.from('SPEC').length]).toEqual([1, 1]);

  const published = await eventually(() =>
    streams.getMessage('ANDON_EVENTS', { last_by_subj: `andon.events.${id}.run.readied` }),
  );
  await bus.close();
  expect(published.json()).toMatchObject({
    specversion: '1.0',
    type: 'andon.run.readied',
    data: (await site.events(id)).at(-1),
  });
});

it('rebuilds dropped read models from the log', async () => {
  await site.run(site.repo());
  await site.andon('down');
  const query = (sql: string) => withDatabase(servers.databaseUrl, (database) => runSql(database, sql));
  const tables = () =>
    Promise.all([query('SELECT * FROM runs ORDER BY id'), query('SELECT * FROM daily_spend ORDER BY day')]);
  const before = await tables();
  expect(before.flat().length).toBeGreaterThan(1);

  await query('DROP TABLE runs, daily_spend');
  expect((await site.andon('runs')).exitCode).toBe(0);
  expect(await tables()).toEqual(before);

  await query('DELETE FROM runs');
  expect((await site.andon('service', 'engine', '--rebuild')).exitCode).toBe(0);
  expect(await tables()).toEqual(before);
});
