import { startTestServers } from '@andon/testing';
import { Readable } from 'node:stream';
import { Database, managerOf } from '../database';
import { ArtifactStore } from '../log/artifact-store';
import { ensureReadModels } from '../log/read-models';
import { RunEntity } from '../log/run.entity';
import { append } from '../testing';
import { EventFeedRepository } from './event-feed.repository';
import { FlowRepository } from './flow.repository';
import { RunListRepository } from './run-list.repository';

let servers: Awaited<ReturnType<typeof startTestServers>>;
let database: Database;
let artifacts: ArtifactStore;
let purgedBundle: string;

const at = (seconds: number) => new Date(Date.UTC(2027, 0, 1, 0, 0, seconds)).toISOString();
const put = (text: string) => artifacts.put(Readable.from([Buffer.from(text)]));

async function addRun(id: string, seconds: number, ticket: string, columns: Partial<RunEntity>) {
  await managerOf(database).insert(RunEntity, {
    ...{ id, status: 'ready', active: false, evaluation: false, ticket: await put(ticket), costMicroUsd: 250_000 },
    ...{ repository: '/shop', repositoryKey: 'shop', baseCommit: id, bundles: [], executor: 'anthropic', seq: 1 },
    ...{ delivers: false, pullApproved: false, pullChangesRequested: false, noticeDue: false, openSteps: [] },
    ...{ createdAt: new Date(Date.now() - (10 - seconds) * 60_000), updatedAt: at(seconds), ...columns },
  });
}

beforeAll(async () => {
  servers = await startTestServers();
  database = await Database.connect(servers.databaseUrl);
  await database.migrate();
  await ensureReadModels(database);
  artifacts = new ArtifactStore(database);
  purgedBundle = await put('a bundle');
  await artifacts.purge(purgedBundle);
  await addRun('run-a1', 1, 'Round the Total\n\nIt is 100% wrong.', { project: 'shop', status: 'needs_human' });
  await addRun('run-a2', 2, 'Add a coupon', { status: 'running', active: true, bundles: [purgedBundle] });
  await addRun('run-b1', 3, 'Round the tax', { status: 'needs_human', evaluation: true });
  await append(database, {
    stream: 'run-a1',
    events: [
      { type: 'step.requested', at: at(10), actor: 'engine', data: { node: 'code', step: 1 } },
      { type: 'step.started', at: at(11), actor: 'coder', data: { step: 1 } },
      { type: 'step.finished', at: at(14), actor: 'coder', data: { step: 1 } },
      { type: 'run.escalated', at: at(15), actor: 'engine', data: { reason: { code: 'empty_diff' } } },
    ],
  });
  await append(database, {
    stream: 'tokens',
    events: [{ type: 'token.created', at: at(20), actor: 'user:local', data: {} }],
  });
});

afterAll(async () => {
  await database.close();
  await servers.stop();
});

describe('run lists', () => {
  const ids = (runs: { id: string }[]) => runs.map(({ id }) => id);

  it.each([
    [{}, ['run-b1', 'run-a2', 'run-a1']],
    [{ prefix: 'run-a', limit: 1 }, ['run-a2']],
    [{ prefix: 'run_' }, []],
    [{ status: 'needs_human' as const }, ['run-b1', 'run-a1']],
  ])('lists the newest first, with %j', async (filter, expected) => {
    expect(ids(await new RunListRepository(database).list({ prefix: '', limit: 50, ...filter }))).toEqual(expected);
  });

  it.each([
    [{ q: 'total ROUND' }, ['run-a1']],
    [{ q: '%' }, ['run-a1']],
    [{ status: 'inbox' as const }, ['run-a1']],
    [{ status: 'active' as const }, ['run-a2']],
    [{ project: 'shop' }, ['run-a1']],
    [{ before: 'run-b1' }, ['run-a2', 'run-a1']],
  ])('searches with %j', async (filter, expected) => {
    expect(ids((await new RunListRepository(database).search({ q: '', limit: 50, ...filter })).runs)).toEqual(expected);
  });

  it('says where the next page starts', async () => {
    expect(await new RunListRepository(database).search({ q: '', limit: 1 })).toMatchObject({
      runs: [{ title: 'Round the tax', costUsd: 0.25 }],
      next: 'run-b1',
    });
  });

  it("keeps an evaluation's runs out of the inbox", async () => {
    const runs = new RunListRepository(database);
    expect([await runs.counts(), await runs.countActive()]).toEqual([{ inbox: 1, active: 1, position: 5 }, 1]);
  });

  it('offers no base whose bundle was purged', async () => {
    expect(await new RunListRepository(database).knownBases('shop')).toEqual(
      ['run-b1', 'run-a1'].map((baseCommit) => ({ baseCommit, bundles: [] })),
    );
  });
});

it('counts stops, and times each step from its start', async () => {
  expect(await new FlowRepository(database).read({ days: 2 })).toEqual({
    runs: 2,
    examined: 2,
    stops: [{ code: 'empty_diff', count: 1 }],
    steps: [{ node: 'code', count: 1, medianMs: 3000, p90Ms: 3000 }],
  });
});

describe('the event feed', () => {
  it.each([
    [3, {}, ['run.escalated', 'token.created']],
    [0, { type: '*.started,token.*' }, ['step.started', 'token.created']],
    [0, { type: 'step_started' }, []],
    [0, { actor: 'coder', since: at(12) }, ['step.finished']],
    [3, { project: 'shop' }, ['run.escalated']],
    [0, { run: 'run-a2' }, []],
  ])('after %i with %j gives the matches, and moves past the rest', async (after, filter, types) => {
    const { events, position } = await new EventFeedRepository(database).pageAfter(after, filter);
    expect([events.map(({ type }) => type), position]).toEqual([types, 5]);
  });

  it('finds an event by its stream or its position, and none that the log lacks', async () => {
    const feed = new EventFeedRepository(database);
    const [last] = (await feed.pageAfter(4, {})).events;
    expect([await feed.positionOf('tokens', 1), await feed.hashAt(5)]).toEqual([5, last?.hash]);
    expect([await feed.positionOf('tokens', 2), await feed.hashAt(6)]).toEqual([undefined, undefined]);
  });
});
