import { STANDBY_MS } from '@andon/protocol';
import { openSteps } from '@andon/run';
import { Database, ensureReadModels, EventRepository, PostgresLogStore } from '@andon/store';
import { query } from '@andon/store/testing';
import { startTestServers } from '@andon/testing';
import { passOf, requestOf, runIdOf, settingsWith } from '../../../infra/fleet/sample-run';
import { ROOMY } from '../test/engines';
import { claim, systemCommand, userCommand } from './operations';
import { RunLog } from './run-log';

let servers: Awaited<ReturnType<typeof startTestServers>>;
let database: Database;
let runsSoFar = 0;

beforeAll(async () => {
  servers = await startTestServers();
  database = await Database.connect(servers.databaseUrl);
  await database.migrate();
  await ensureReadModels(database);
});
afterEach(async () => {
  const { runs } = engine();
  for (const { id } of await query<{ id: string }>(database, 'SELECT id FROM runs WHERE active'))
    await runs.submit(userCommand(id, 'user:test', { type: 'cancel' }));
});
afterAll(async () => {
  await database.close();
  await servers.stop();
});

/** The real commit loop and database, with a clock that moves only when told to. */
function engine(store = new PostgresLogStore(database)) {
  const [pointers, timers, clock] = [[], [], { nowMs: Date.now() }];
  const runs = new RunLog(store, {
    nowMs: () => clock.nowMs,
    after: (_ms, action) => void timers.push(action),
    nextTurn: () => Promise.resolve(),
    announce: (sent) => pointers.push(...sent.map(({ service }) => service)),
    committed: () => undefined,
    unreadable: () => undefined,
  });
  async function start(project = null, settings = ROOMY) {
    const id = runIdOf(++runsSoFar);
    await runs.submit(userCommand(id, 'user:test', { type: 'request', request: requestOf(id, settings, project) }));
    return id;
  }
  async function prepare() {
    const { run } = (await runs.submit(claim('verifier', 'puller', clock.nowMs))) as any;
    const ending = { kind: 'finished', guards: [], result: passOf(run) } as never;
    await runs.submit(
      systemCommand(run.id, 'service:verifier', { type: 'end', token: run.token, service: 'verifier', ending }),
    );
  }
  const standBy = (service, worker = 'standing', result = Promise.resolve()) =>
    runs.idleSlots.wait({ service, worker }, result);
  const fireTimers = () => timers.splice(0).forEach((action) => action());
  return { runs, pointers, clock, start, prepare, standBy, fireTimers };
}

const leaseOf = async (id: string) => openSteps(await new EventRepository(database).readRun(id))[0].lease;

it('lets a slot go when no step comes, and then sends a pointer', async () => {
  const { pointers, start, standBy, fireTimers } = engine();
  const slot = standBy('verifier');
  fireTimers();
  expect(await slot).toBeUndefined();
  expect(await leaseOf(await start())).toBeUndefined();
  expect(pointers).toEqual(['verifier']);
});

it('leases a step in the commit that requests it, to one slot of its service, in place of a pointer', async () => {
  const { pointers, start, standBy, fireTimers } = engine();
  const slots = [standBy('coder', 'other'), standBy('verifier', 'first'), standBy('verifier', 'second')];
  const id = await start();
  fireTimers();
  expect(await Promise.all(slots)).toEqual([undefined, await new EventRepository(database).readRun(id), undefined]);
  expect(await leaseOf(id)).toMatchObject({ worker: 'first', token: 1 });
  expect(await query(database, 'SELECT DISTINCT xmin::text FROM events WHERE stream = $1', [id])).toHaveLength(1);
  expect(await query(database, 'SELECT worker FROM leases')).toEqual([{ worker: 'first' }]);
  expect(pointers).toEqual([]);
});

it('leases nothing to a slot whose time ran out while the engine was frozen', async () => {
  const { pointers, clock, start, standBy } = engine();
  const slot = standBy('verifier');
  clock.nowMs += STANDBY_MS + 1;
  expect(await leaseOf(await start())).toBeUndefined();
  expect([await slot, pointers]).toEqual([undefined, ['verifier']]);
});

it('sends a slot straight back to pull when steps wait with pointers', async () => {
  const { start, prepare, standBy } = engine();
  const [, waiting] = [await start(), await start()];
  const slot = standBy('verifier');
  await prepare();
  expect([await slot, await leaseOf(waiting)]).toEqual([undefined, undefined]);
});

it('lets no new step overtake one that waits', async () => {
  const { pointers, start, standBy } = engine();
  const older = await start();
  const slot = standBy('verifier');
  const newer = await start();
  expect([(await slot).id, await leaseOf(newer), pointers]).toEqual([older, undefined, ['verifier']]);
});

it("keeps to the day's budget, and leaves a pointer for the step that must wait", async () => {
  const { pointers, start, prepare, standBy } = engine();
  const settings = settingsWith({ dayCostUsd: 6 });
  const ids = [await start(null, settings), await start(null, settings)];
  const slots = [standBy('triage'), standBy('triage')];
  await prepare();
  await prepare();
  expect((await Promise.all(slots)).map((run) => run?.id)).toEqual([ids[0], undefined]);
  expect(pointers).toEqual(['verifier', 'verifier', 'triage']);
});

it('sends a pointer for a step that was cut off, so that any replica may get it', async () => {
  const { runs, pointers, start, standBy } = engine();
  const first = standBy('verifier', 'broken');
  const id = await start();
  const again = standBy('verifier', 'broken');
  const ending = { kind: 'released', cause: 'crashed', trace: {} } as const;
  await runs.submit(
    systemCommand(id, 'service:verifier', { type: 'end', token: (await first).token, service: 'verifier', ending }),
  );
  expect([await again, await leaseOf(id), pointers]).toEqual([undefined, undefined, ['verifier']]);
});

it('leases nothing to a slot whose result could not be recorded', async () => {
  const { pointers, start, standBy } = engine();
  const slot = standBy('verifier', 'standing', Promise.reject(new Error('Away')));
  expect([await leaseOf(await start()), await slot, pointers]).toEqual([undefined, undefined, ['verifier']]);
});

it('gives a slot nothing that was not committed', async () => {
  const { start, standBy } = engine(
    Object.assign(new PostgresLogStore(database), { commit: () => Promise.reject(new Error('Away')) }),
  );
  const slot = standBy('verifier');
  await expect(start()).rejects.toThrow('Away');
  expect(await slot).toBeUndefined();
});

it('blames no run for a lease that the database refuses', async () => {
  const { start, standBy } = engine();
  const slot = standBy('verifier', '\0');
  const id = await start();
  expect([await slot, (await new EventRepository(database).readRun(id)).status]).toEqual([undefined, 'queued']);
});
