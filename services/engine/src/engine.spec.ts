import { queuedPointers } from '@andon/bus';
import { subjects } from '@andon/protocol';
import { NO_USAGE } from '@andon/run';
import { startStepService } from '@andon/step';
import { FleetRepository, LeaseRepository, PostgresLogStore, rebuild } from '@andon/store';
import { append, Fixtures, query } from '@andon/store/testing';
import { eventually, startTestServers } from '@andon/testing';
import { once } from 'node:events';
import {
  hashOf,
  passOf,
  requestOf,
  runIdOf,
  settingsWith,
  STEP_SERVICES,
  THREE_REVIEWS,
} from '../../../infra/fleet/sample-run';
import { published, ROOMY, startEngines, times, type Engines } from '../test/engines';
import { claim, systemCommand, userCommand } from './operations';
import { RunLog } from './run-log';

let servers: Awaited<ReturnType<typeof startTestServers>>;
let fleet: Engines;

beforeAll(async () => {
  servers = await startTestServers();
  fleet = await startEngines(servers);
});
afterEach(() => fleet.cancelAll());
afterAll(async () => {
  await fleet.stop();
  await servers.stop();
});

const beat = (steps: object[], more = {}) =>
  fleet.bus.ask<any>(subjects.heartbeats('triage'), { worker: 'worker', steps, ...more });
const reporting = ({ id, token }, costMicroUsd: number) => ({
  runId: id,
  token,
  activity: 'asking',
  spend: { usage: { ...NO_USAGE, costMicroUsd }, largestCallMicroUsd: 1 },
});
const INTERRUPTED = { kind: 'released', cause: 'interrupted', trace: {} };

/** A run whose triage a worker holds. */
async function inTriage(more = {}) {
  await fleet.request(more);
  await fleet.pass('verifier');
  return (await fleet.claim('triage')).run;
}

describe('two engines', () => {
  it('give each step out once, and publish the log in order', async () => {
    const ids = await times(12, () => fleet.request());
    for (const service of STEP_SERVICES) {
      const runs = (await times(16, () => fleet.claim(service))).flatMap(({ run }) => run ?? []);
      expect(runs.map(({ id }) => id).sort()).toEqual(ids.toSorted());
      await Promise.all(runs.flatMap((run) => [fleet.end(run), fleet.end(run)]));
    }
    for (const id of ids) expect(await fleet.read(id)).toMatchObject({ status: 'ready', token: 8 });

    const events = await new Fixtures(fleet.database).readLog();
    expect((await published(fleet.bus, events.length)).map(({ data }) => data)).toEqual(events);
  });

  it("promise no more than the day's budget between them", async () => {
    const settings = await fleet.withDayLeft(14);
    await times(12, () => fleet.request({ settings }));
    await times(12, () => fleet.pass('verifier'));
    const replies = await times(12, () => fleet.claim('triage'));
    expect(replies.map(({ refusal }) => refusal?.code ?? 'granted').sort()).toEqual([
      ...Array(3).fill('granted'),
      ...Array(9).fill('later'),
    ]);
  });

  it("give running steps no more than the day's budget between them, however often each asks", async () => {
    const settings = await fleet.withDayLeft(19);
    const runs = [await inTriage({ settings }), await inTriage({ settings }), await inTriage({ settings })];
    const request = { ordinal: 1, spentMicroUsd: 4e6, neededMicroUsd: 9e6, canWait: true };
    const ask = ({ id, token }) => fleet.bus.ask<any>(subjects.claims('triage'), { runId: id, token, request });
    const replies = await times(12, (index) => ask(runs[index % 3]));
    expect(replies.map(({ lease }) => lease.allowanceMicroUsd / 1e6).sort((a, b) => a - b)).toEqual([
      ...Array(8).fill(4),
      ...Array(4).fill(11),
    ]);
  });

  it("both keep to a provider's pause, which spares other executors", async () => {
    const limited = await inTriage();
    const ids = await times(8, () => fleet.request());
    const other = await fleet.request({ settings: { ...ROOMY, executor: 'claude' } });
    await times(9, () => fleet.pass('verifier'));
    await fleet.end(limited, { kind: 'released', cause: 'limited', trace: {}, retryAfterMs: 600_000 });

    const replies = await times(9, () => fleet.claim('triage'));
    expect(replies.flatMap(({ run }) => run?.id ?? [])).toEqual([other]);
    for (const id of ids) expect((await fleet.read(id)).status).toBe('paused');
  });

  it("take an agent's own executor for its provider, both when it meets a limit and when it waits", async () => {
    const staffed = (executor: string, own: string) => ({
      settings: { ...ROOMY, executor, agents: { ...ROOMY.agents, triage: { ...ROOMY.agents.triage, executor: own } } },
    });
    const limited = await inTriage(staffed('anthropic', 'codex'));
    const free = [await fleet.request(), await fleet.request(staffed('codex', 'claude'))];
    const held = [await fleet.request(staffed('claude', 'codex'))];
    held.push(await fleet.request({ settings: { ...ROOMY, executor: 'codex' } }));
    await times(4, () => fleet.pass('verifier'));
    await fleet.end(limited, { kind: 'released', cause: 'limited', trace: {}, retryAfterMs: 600_000 });

    const replies = await times(4, () => fleet.claim('triage'));
    expect(replies.flatMap(({ run }) => run?.id ?? []).sort()).toEqual(free.sort());
    for (const id of held) expect((await fleet.read(id)).status).toBe('paused');
  });

  it('stop a run at its own budget, whichever of them recorded the spend', async () => {
    const run = await inTriage({ settings: settingsWith({ runCostUsd: 0.01, dayCostUsd: 1e6 }) });
    const result = { ...passOf(run), usage: { ...NO_USAGE, costMicroUsd: 10_000 } };
    await fleet.end(run, { kind: 'finished', guards: [], result });
    expect((await times(4, () => fleet.claim('planner'))).filter((reply) => reply.run)).toEqual([]);
    expect((await fleet.read(run.id)).stop.reason.code).toBe('cost_budget');
  });

  it("take from outside only a person's commands, and tell the sender's doing from their own", async () => {
    const { id, token } = await inTriage();
    await expect(fleet.command(id, { type: 'lose', token })).rejects.toThrow('cannot be read');
    await fleet.command(id, { type: 'cancel' });
    expect((await fleet.events(id)).map(({ type, actor }) => `${type} ${actor}`)).toEqual(
      expect.arrayContaining([
        'run.requested user:test',
        'step.requested engine',
        'guard.passed engine',
        'step.started service:triage',
        'run.cancelled user:test',
      ]),
    );
  });

  it('go on when a third falls silent while it holds the lock', async () => {
    let id;
    const frozen = new PostgresLogStore(fleet.database).locked(async (log) => {
      id = await fleet.request();
      await log.overview();
    });
    await expect(frozen).rejects.toThrow();
    expect((await fleet.read(id)).status).toBe('queued');
  });
});

it('answers a result that stands by with the next step of its service', async () => {
  const triage = (id: string, next: string) => ({ id, kind: 'agent', role: 'TRIAGE', next });
  const graph = { start: 'triage', nodes: [triage('triage', 'again'), triage('again', 'needs_human')] };
  // A slot goes back empty-handed if its engine is slow, or meets the other one.
  const next = await eventually(async () => {
    await fleet.cancelAll();
    const run = await inTriage({ workflow: { name: 'twice', graph } });
    const ending = { kind: 'finished', guards: [], result: passOf(run) };
    const result = { runId: run.id, token: run.token, ending, standby: 'standing' };
    return (await fleet.bus.ask<any>(subjects.results('triage'), result)).next;
  }, 15_000);
  expect(next.steps.at(-1)).toMatchObject({ node: 'again', lease: { worker: 'standing' } });
  expect(next).toEqual(await fleet.read(next.id));
});

describe('a fair share', () => {
  const elsewhere = { source: { ...requestOf('', ROOMY).source, key: hashOf('elsewhere') } };

  it.each([
    ['project', 200, { project: 'flood' }, { project: 'trickle' }],
    ['repository', 10, {}, elsewhere],
  ])('lets one run of a %s past %i of another', async (_, count, flood, trickle) => {
    await times(count, () => fleet.request(flood));
    const id = await fleet.request(trickle);
    await fleet.pass('verifier', 'verifier');
    expect((await fleet.read(id)).steps[0].outcome).toBe('passed');
  });

  it('goes round the projects in turn, whichever engine answers', async () => {
    for (const project of ['a', 'b', 'c']) await times(4, () => fleet.request({ project }));
    let order = '';
    while (order.length < 12) {
      const { run } = await fleet.claim('verifier');
      await fleet.end(run);
      order += run.project;
    }
    expect(order).toBe('abc'.repeat(4));
  });

  it('gives the next free slot to a step that was cut off, ahead of a backlog', async () => {
    await times(3, () => fleet.request());
    const { run } = await fleet.claim('verifier');
    await fleet.end(run, INTERRUPTED);
    expect((await fleet.claim('verifier')).run.id).toBe(run.id);
  });

  it("keeps a part of the day's budget for a project that waits at another service", async () => {
    const settings = await fleet.withDayLeft(14);
    await fleet.end(await inTriage({ project: 'trickle', settings }));
    await times(5, () => fleet.request({ project: 'flood', settings }));
    await times(5, () => fleet.pass('verifier'));
    expect((await times(5, () => fleet.claim('triage'))).filter(({ run }) => run)).toHaveLength(2);
    expect((await fleet.claim('planner')).run.project).toBe('trickle');
  });
});

describe('a lease', () => {
  it('that has passed to another worker lets the first neither renew nor commit', async () => {
    const first = await inTriage();
    await fleet.end(first, INTERRUPTED);
    const { run: second } = await fleet.claim('triage', 'another');
    expect((await beat([reporting(first, 0)])).revoked).toEqual([{ runId: first.id, token: first.token }]);
    expect((await fleet.end(first)).refusal.code).toBe('stale');
    expect(await fleet.end(second)).toEqual({});
  });

  it('is named to a worker that does not know of it', async () => {
    const run = await inTriage();
    expect(await beat([])).toEqual({ revoked: [], unlisted: [{ runId: run.id, token: run.token }] });
    expect(await beat([reporting(run, 0)])).toEqual({ revoked: [], unlisted: [] });
  });

  it("is not harmed by another service that beats under its worker's name", async () => {
    await beat([], { worker: 'named', beat: 1 });
    await fleet.bus.ask(subjects.heartbeats('coder'), { worker: 'named', beat: 1e9, steps: [] });
    expect(await query(fleet.database, `SELECT beat FROM workers WHERE id = 'named'`)).toEqual([{ beat: 1 }]);
  });

  it('is cancelled with no worker alive, and charged by its newest beat', async () => {
    const run = await inTriage();
    await beat([reporting(run, 500)], { beat: 2 });
    await beat([reporting(run, 100)], { beat: 1 });
    await fleet.command(run.id, { type: 'cancel' });
    expect(await fleet.read(run.id)).toMatchObject({
      status: 'cancelled',
      steps: [{}, { usage: { costMicroUsd: 501 } }],
    });
  });
});

describe('steps side by side', () => {
  const beatAs = (service, steps: object[]) =>
    fleet.bus.ask<any>(subjects.heartbeats(service), { worker: `${service}-worker`, steps });
  const deadlines = async () => (await new LeaseRepository(fleet.database).deadlines()).map(({ step }) => step).sort();

  async function besideTheBase() {
    await fleet.request();
    const { run } = await fleet.claim('verifier');
    await fleet.end(run, { kind: 'finished', guards: [], result: { ...passOf(run), checks: undefined } });
    return (await fleet.claim('verifier', 'verifier-worker')).run;
  }

  it("hold delivery back until the base's checks have ended", async () => {
    const base = await besideTheBase();
    await fleet.pass('triage', 'planner', 'coder', 'verifier', 'reviewer', 'gate');
    expect([(await fleet.claim('delivery')).refusal.code, await deadlines()]).toEqual(['stale', [2]]);
    await fleet.end(base);
    await fleet.pass('delivery');
    expect((await fleet.read(base.id)).status).toBe('ready');
  });

  it("revoke the base's checks when the run stops", async () => {
    const base = await besideTheBase();
    const { run } = await fleet.claim('triage');
    expect((await beatAs('verifier', [reporting(base, 0)])).revoked).toEqual([]);
    const result = { outcome: 'stopped', reason: { code: 'premise_wrong', message: 'No.' } };
    await fleet.end(run, { kind: 'finished', guards: [], result });
    expect((await beatAs('verifier', [reporting(base, 0)])).revoked).toEqual([{ runId: run.id, token: base.token }]);
    expect(await query(fleet.database, 'SELECT FROM leases')).toEqual([]);
  });

  it('each have a lease of their own, and are each charged by their own beat', async () => {
    const id = await fleet.request({ workflow: THREE_REVIEWS });
    await fleet.pass('verifier', 'triage', 'planner', 'coder', 'verifier');
    const claims = await times(4, () => fleet.claim('reviewer', 'reviewer-worker'));
    const [first, second, third] = claims.flatMap(({ run }) => run ?? []).sort((a, b) => a.token - b.token);
    const { services, activeRuns } = await new FleetRepository(fleet.database).status();
    expect([activeRuns, services.find(({ name }) => name === 'reviewer').running]).toEqual([1, 3]);

    await fleet.end(second);
    expect(await beatAs('reviewer', [reporting(first, 100), reporting(second, 0)])).toEqual({
      revoked: [{ runId: id, token: second.token }],
      unlisted: [{ runId: id, token: third.token }],
    });
    await beatAs('reviewer', [reporting(first, 100), reporting(third, 300)]);
    await fleet.command(id, { type: 'cancel' });
    expect((await fleet.read(id)).steps.slice(-3).map(({ outcome, usage }) => [outcome, usage.costMicroUsd])).toEqual([
      ['cancelled', 101],
      ['passed', 0],
      ['cancelled', 301],
    ]);
  });
});

describe('a worker that is told to stop', () => {
  async function startWorker() {
    const jobs = [];
    class Held {
      perform(job) {
        return new Promise((resolve) => {
          jobs.push({ id: job.run.id, finish: () => resolve(passOf(job.run)) });
          void once(job.signal, 'abort').then(resolve);
        });
      }
    }
    const worker = await startStepService('verifier', Held as never, { ...servers, env: {} });
    const id = await fleet.request();
    await eventually(() => jobs.length === 1);
    return { jobs, worker, id };
  }

  it('finishes its step within the grace, and takes no other', async () => {
    const { jobs, worker, id } = await startWorker();
    const stopping = worker.stop(600_000);
    const next = await fleet.request();
    jobs[0].finish();
    await stopping;
    expect([(await fleet.read(id)).steps[0].outcome, (await fleet.read(next)).token]).toEqual(['passed', 0]);
  });

  it('hands back a step that outlasts the grace, as no crash', async () => {
    const { worker, id } = await startWorker();
    await worker.stop(50);
    expect((await fleet.events(id)).at(-1)).toMatchObject({ type: 'step.released', data: { cause: 'interrupted' } });
  });
});

it('issues as many pointers as steps wait, after the bus is wiped', async () => {
  await times(5, () => fleet.request());
  await (await fleet.bus.jetStream.jetstreamManager()).streams.delete('ANDON_WORK');
  await eventually(async () => (await queuedPointers(fleet.bus).catch(() => undefined))?.get('verifier') >= 5);
});

describe('poison', () => {
  it.each([subjects.commands, subjects.records, subjects.claims('coder'), subjects.results('coder')])(
    'on %s is refused, and recorded without its content',
    async (subject) => {
      const reply = await fleet.bus.connection.request(subject, '{"secret', { timeout: 10_000 });
      expect(reply.json()).toEqual({ error: expect.stringContaining('cannot be read') });
      expect((await fleet.events('bus')).at(-1)).toMatchObject({ type: 'message.refused' });
      expect((await fleet.events('bus')).at(-1).data).toEqual({ subject, bytes: 8, sha256: hashOf('{"secret') });
    },
  );

  it('that a worker found in its queue is recorded', async () => {
    await fleet.bus.ask(subjects.poison('gate'), { bytes: 1, sha256: hashOf('{') });
    expect((await fleet.events('bus')).at(-1).data.subject).toBe('andon.work.gate');
  });

  it('in place of a result fails the run, unless its sender has no lease', async () => {
    const run = await inTriage();
    expect(
      (await fleet.bus.ask<any>(subjects.results('triage'), { runId: run.id, token: 1, ending: { kind: 'what' } }))
        .refusal.code,
    ).toBe('stale');
    await fleet.end(run, { kind: 'what' });
    expect(await fleet.read(run.id)).toMatchObject({
      failure: 'The triage service sent a result that cannot be read.',
      steps: [{}, { usage: { estimated: true } }],
    });
  });
});

describe('one commit for several runs', () => {
  const setAside = [];
  const logOf = () =>
    new RunLog(new PostgresLogStore(fleet.database), {
      nowMs: Date.now,
      after: () => undefined,
      nextTurn: () => Promise.resolve(),
      announce: () => undefined,
      committed: () => undefined,
      unreadable: (runId) => setAside.push(runId),
    });
  const starting = (name: string, project = null) =>
    userCommand(runIdOf(name), 'user:test', { type: 'request', request: requestOf(runIdOf(name), ROOMY, project) });
  const outcomes = async (...operations) => {
    const runs = logOf();
    const results = await Promise.allSettled(operations.map((operation) => runs.submit(operation)));
    return results.map((result: any) => result.value?.run.status ?? result.reason.message);
  };

  it('goes on without a run that the database refuses', async () => {
    expect(await outcomes(starting('before'), starting('unstorable', '\0'), starting('after'))).toEqual([
      'queued',
      expect.stringMatching(/unicode/i),
      'queued',
    ]);
  });

  it('fails only the run whose decision throws', async () => {
    const { id, token } = await inTriage();
    const ending = { kind: 'finished', result: {} } as never;
    const throwing = systemCommand(id, 'service:triage', { type: 'end', token, service: 'triage', ending });
    expect(await outcomes(throwing, starting('beside'))).toEqual(['failed', 'queued']);
  });

  it('fails a run that has outgrown the bus, rather than give its step out without end', async () => {
    const run = await inTriage();
    await fleet.end(run, INTERRUPTED);
    await logOf().submit(claim('triage', 'worker', Date.now(), 1000));
    expect((await fleet.read(run.id)).failure).toContain('max_payload');
  });

  it('sets aside a run that cannot be folded, as a rebuild does', async () => {
    const id = await fleet.request();
    const after = (await fleet.events(id)).at(-1);
    const events = [{ type: 'run.teleported', at: after.at, actor: 'engine', data: {} }];
    await fleet.database.exclusively('log', (sql) => append(sql, { stream: id, after, events }));

    const cancel = userCommand(id, 'user:test', { type: 'cancel' });
    expect(await outcomes(cancel, starting('sound'))).toEqual([expect.stringContaining('newer Andon'), 'queued']);
    expect((await fleet.claim('verifier')).run.id).toBe(runIdOf('sound'));
    expect(await rebuild(fleet.database, (runId) => setAside.push(runId))).toBeGreaterThan(0);
    expect(setAside).toEqual([id, id]);
    expect((await fleet.read(await fleet.request())).status).toBe('queued');
  });
});
