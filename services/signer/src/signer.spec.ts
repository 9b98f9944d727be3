import { exportLog, readSigningKey, verifyExport, type SigningKey } from '@andon/audit';
import { Bus, ensureStreams } from '@andon/bus';
import { CheckpointRepository, Database, EventRepository, withDatabase } from '@andon/store';
import { append, query } from '@andon/store/testing';
import { startTestServers } from '@andon/testing';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Signer } from './signer';
import { LastCheckpointStore } from './last-checkpoint-store';
import { loadSigningKey } from './signing-key';

const keyFrom = (seed: number) => readSigningKey(Buffer.alloc(32, seed).toString('base64'))!;
const KEY = keyFrom(1);
const RESTART = { actor: 'user:ada', reason: 'Restored', contradiction: 'a checkpoint is gone' };
const scratch = mkdtempSync(join(tmpdir(), 'andon-signer-'));
const newHome = () => mkdtempSync(join(scratch, 'home-'));

let servers: Awaited<ReturnType<typeof startTestServers>>;
let database: Database;
let bus: Bus;

function replica(home = newHome(), key: SigningKey = KEY, stopping = new AbortController().signal) {
  const checkpoints = new CheckpointRepository(database);
  const copies = new LastCheckpointStore({ env: { ANDON_HOME: home } }, bus);
  const signer = new Signer(checkpoints, key, copies, stopping);
  const exported = async () =>
    (await text(exportLog(checkpoints, await signer.planExport(), (...place) => signer.suspect(...place))))
      .trimEnd()
      .split('\n');
  const verify = async (epoch?: number) => verifyExport(Readable.from(await exported()), { key: key.public, epoch });
  return { home, signer, exported, verify };
}

async function write(stream: string, count = 1, actor = 'user:ada') {
  const event = { type: 'user.signed_in', at: '2027-01-01T00:00:00.000Z', actor, data: {} };
  await append(database, {
    stream,
    after: await new EventRepository(database).lastEventOf(stream),
    events: Array(count).fill(event),
  });
}

const asOwner = (statements: string) =>
  query(
    database,
    `
    ALTER TABLE events DISABLE TRIGGER append_only; ALTER TABLE checkpoints DISABLE TRIGGER append_only;
    ${statements};
    ALTER TABLE events ENABLE ALWAYS TRIGGER append_only; ALTER TABLE checkpoints ENABLE ALWAYS TRIGGER append_only`,
  );
const edit = (stream: string) =>
  asOwner(`UPDATE events SET body = replace(body, 'ada', 'eve'),
    hash = encode(sha256(convert_to(replace(body, 'ada', 'eve'), 'UTF8')), 'hex') WHERE stream = '${stream}'`);
const rollBack = () =>
  asOwner(`DELETE FROM events WHERE stream = 'second'; DELETE FROM checkpoints WHERE first_event > 1`);
async function wipeBus() {
  await (await bus.jetStream.jetstreamManager()).streams.delete('ANDON_CHECKPOINT').catch(() => false);
  await ensureStreams(bus);
}
const countCheckpoints = async () => (await query(database, 'SELECT FROM checkpoints')).length;

/** A replica that has signed two streams, each under a checkpoint of its own. */
async function signedTwice() {
  const first = replica();
  for (const stream of ['first', 'second']) {
    await write(stream);
    await first.signer.sign();
  }
  return first;
}

beforeAll(async () => {
  servers = await startTestServers();
  await withDatabase(servers.databaseUrl, (database) => database.migrate());
  [database, bus] = await Promise.all([Database.connect(servers.databaseUrl, 4), Bus.connect(servers.natsUrl, 'test')]);
});
beforeEach(() => Promise.all([asOwner('DELETE FROM events; DELETE FROM checkpoints'), wipeBus()]));
afterAll(async () => {
  await Promise.all([database.close(), bus.close()]);
  await servers.stop();
  rmSync(scratch, { recursive: true });
});

it('exports an empty log, which does not verify', async () => {
  expect(await replica().verify()).toMatchObject({ ok: false, code: 'empty' });
});

it('keeps one line of checkpoints while replicas sign at once and the log grows', async () => {
  const replicas = [replica(), replica(), replica()];
  for (let round = 0; round < 4; round += 1) {
    await Promise.all([write('busy', round === 1 ? 1100 : 2), ...replicas.map(({ signer }) => signer.sign())]);
  }
  const verdicts = await Promise.all(replicas.map(({ verify }) => verify()));
  expect(verdicts).toMatchObject(Array(3).fill({ ok: true, events: 1106 }));
});

it('leaves a backlog when it is stopping, and does not call the log signed', async () => {
  await write('busy', 600);
  await expect(replica(newHome(), KEY, AbortSignal.abort()).signer.planExport()).rejects.toThrow('is stopping');
  expect(await replica().verify()).toMatchObject({ ok: true, events: 600 });
});

it('lets not even the owner change a checkpoint in passing', async () => {
  await expect(query(database, 'DELETE FROM checkpoints')).rejects.toThrow('append-only');
});

it.each([
  ['an old event is rewritten', () => edit('first'), 'recomputed', 'first'],
  ['the newest event is rewritten', () => edit('second'), 'recomputed', 'second'],
  ['a stream is removed', () => asOwner(`DELETE FROM events WHERE stream = 'first'`), 'run_removed', 'first'],
  [
    'an old checkpoint is removed',
    () => asOwner('DELETE FROM checkpoints WHERE first_event = 1'),
    'dropped',
    undefined,
  ],
  ['all checkpoints are removed', () => asOwner('DELETE FROM checkpoints'), 'unsigned', 'first'],
  ['the log is rolled back with its checkpoints', rollBack, 'unsigned', 'third'],
])('signs nothing more when %s, and a fresh export exposes it', async (_name, tamper, code, stream) => {
  const { signer, verify, exported } = await signedTwice();
  await tamper();
  await write('third');
  const before = await countCheckpoints();

  await expect(signer.sign()).rejects.toThrow('signs nothing more');
  expect(await verify()).toMatchObject({ ok: false, code, event: stream ? { stream, seq: 1 } : null });
  expect(JSON.parse((await exported()).at(-1)!)).toHaveProperty('refusal');
  expect(await countCheckpoints()).toBe(before);
});

it('finds an edit that is beyond one rereading when it exports, and then stays stopped', async () => {
  await write('old', 2100);
  await replica().signer.sign();
  await signedTwice();
  await edit('first');
  const { signer, verify } = replica();
  expect(await verify()).toMatchObject({ code: 'recomputed', event: { stream: 'first' } });
  for (let turn = 0; turn < 3; turn += 1) await expect(signer.sign()).rejects.toThrow('event 1 of first');
});

describe('the memory of the last checkpoint', () => {
  it('reaches a new replica with an empty home, through the bus', async () => {
    await signedTwice();
    await rollBack();
    await expect(replica().signer.sign()).rejects.toThrow('which the bus remembers');
  });

  it('outlives the process and the bus, in the home', async () => {
    const { home } = await signedTwice();
    await Promise.all([rollBack(), wipeBus()]);
    await expect(replica(home).signer.sign()).rejects.toThrow('last-checkpoint.json remembers');
  });

  it('outlives the home and the bus, in the process', async () => {
    const { home, signer } = await signedTwice();
    await Promise.all([rollBack(), wipeBus()]);
    rmSync(home, { recursive: true });
    await expect(signer.sign()).rejects.toThrow('which this signer process remembers');
  });

  it('is not taken for empty when it is damaged', async () => {
    const { home } = await signedTwice();
    writeFileSync(join(home, 'audit/last-checkpoint.json'), '');
    await expect(replica(home).signer.sign()).rejects.toThrow('is damaged');
  });

  it('is not put off by a later epoch that the owner made up', async () => {
    const { signer } = await signedTwice();
    await rollBack();
    await query(database, 'INSERT INTO checkpoints SELECT 2, first_event, last_position, envelope FROM checkpoints');
    await expect(signer.sign()).rejects.toThrow('was moved');
  });
});

describe('a restart of signing', () => {
  it('takes every replica into a new epoch, which no export can hide', async () => {
    const [first, second] = [await signedTwice(), replica()];
    await rollBack();
    await second.signer.restart(RESTART);
    expect(await first.verify()).toMatchObject({ ok: false, code: 'signed_anew' });
    expect(await first.verify(2)).toMatchObject({ ok: true, events: 1 });

    await asOwner('DELETE FROM checkpoints WHERE epoch = 2');
    await expect(first.signer.sign()).rejects.toThrow('has lost the checkpoint');
  });

  it('is what a new key needs', async () => {
    const rotated = replica((await signedTwice()).home, keyFrom(2));
    await expect(rotated.signer.sign()).rejects.toThrow('was signed with the key');
    await rotated.signer.restart(RESTART);
    expect(await rotated.verify(2)).toMatchObject({ ok: true, events: 2 });
  });
});

describe('the signing key', () => {
  it('is made once in a home, for its owner alone', async () => {
    const env = { ANDON_HOME: newHome() };
    const keys = await Promise.all([loadSigningKey(env), loadSigningKey(env), loadSigningKey(env)]);
    expect(new Set(keys.map((key) => key.public.id)).size).toBe(1);
    expect(statSync(join(env.ANDON_HOME, 'audit/signing-key.pem')).mode & 0o777).toBe(0o600);
  });

  it('comes from the environment if that has one, and is never made up for a bad one', async () => {
    const load = (key: string) => loadSigningKey({ ANDON_HOME: newHome(), ANDON_AUDIT_KEY: key });
    expect((await load(Buffer.alloc(32, 1).toString('base64'))).public.id).toBe(KEY.public.id);
    await expect(load('hunter2')).rejects.toThrow('openssl rand');
  });
});
