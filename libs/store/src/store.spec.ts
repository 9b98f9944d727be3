import { Secrets } from '@andon/secrets';
import { startTestServers } from '@andon/testing';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import {
  artifactRoleUrl,
  ArtifactStore,
  Database,
  EventRepository,
  PostgresLogStore,
  retryOutages,
  Texts,
  withDatabase,
} from '.';
import { append, query as runSql } from './testing';

const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
const failure = (message: string) =>
  ({ type: 'run.failed', at: '2027-01-01T00:00:00.000Z', actor: 'engine', data: { message } }) as const;

let servers: Awaited<ReturnType<typeof startTestServers>>;
let database: Database;

beforeAll(async () => {
  servers = await startTestServers();
  await Promise.all([
    withDatabase(servers.databaseUrl, (database) => database.migrate()),
    withDatabase(servers.databaseUrl, (database) => database.migrate()),
  ]);
  database = await Database.connect(servers.databaseUrl);
});

afterAll(async () => {
  await database.close();
  await servers.stop();
});

it('outlives a server that shuts down just as it has accepted a connection', async () => {
  const [ready, shutdown] = ['Z\0\0\0\x05I', 'E\0\0\0\x19SFATAL\0C57P01\0Mdown\0\0'].map((text) => Buffer.from(text));
  const url = new URL(servers.databaseUrl);
  const [port, host] = [Number(url.port), url.hostname];
  let stopping = false;
  const proxy = createServer((client) => {
    const [doomed, server] = [stopping, connect(port, host)];
    client.on('error', () => undefined).pipe(server);
    server.on('end', () => client.end());
    server.on('data', (chunk: Buffer) => {
      if (doomed && chunk.includes(ready)) client.end(Buffer.concat([chunk, shutdown]));
      else client.write(chunk);
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;

  await withDatabase(url.href, async (through) => {
    stopping = true;
    const results = await Promise.allSettled([runSql(through, 'SELECT pg_sleep(0.2)'), runSql(through, 'SELECT')]);
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
    stopping = false;
    expect(await Promise.all([1, 2].map(() => runSql(through, 'SELECT 1 AS one')))).toEqual([
      [{ one: 1 }],
      [{ one: 1 }],
    ]);
  });
  proxy.close();
});

describe('a statement that waits out outages', () => {
  const END_ITSELF = 'pg_terminate_backend(pg_backend_pid())';

  it('runs again after the server has ended its connection', async () => {
    await runSql(database, 'CREATE SEQUENCE tries');
    const query = `SELECT CASE WHEN nextval('tries') < 3 THEN ${END_ITSELF} END AS ended, currval('tries') AS tries`;
    expect(await withDatabase(servers.databaseUrl, (own) => retryOutages(() => runSql(own, query)))).toEqual([
      { ended: null, tries: 3 },
    ]);
  });

  it('gives up in the end, and at once when the server refuses it', async () => {
    await expect(
      withDatabase(servers.databaseUrl, (own) => retryOutages(() => runSql(own, `SELECT ${END_ITSELF}`), 300)),
    ).rejects.toThrow(/terminat/);
    await runSql(database, 'CREATE SEQUENCE refusals');
    await expect(retryOutages(() => runSql(database, "SELECT 1 / (nextval('refusals') - 1)"))).rejects.toThrow(
      'division by zero',
    );
  });
});

describe('the event log', () => {
  it('chains each event to the one before, over the bytes that are stored', async () => {
    const [first] = await append(database, { stream: 'chain', after: undefined, events: [failure('a')] });
    await append(database, { stream: 'chain', after: first, events: [failure('b'), failure('c')] });

    const rows = await runSql<{ body: string }>(
      database,
      `SELECT body FROM events WHERE stream = 'chain' ORDER BY seq`,
    );
    const hashes = rows.map((row) => sha256(row.body));
    expect(
      (await new EventRepository(database).readStream('chain')).map((event) => [
        event.seq,
        event.previousHash,
        event.hash,
      ]),
    ).toEqual([
      [1, null, hashes[0]],
      [2, hashes[0], hashes[1]],
      [3, hashes[1], hashes[2]],
    ]);
    expect(rows[0]?.body).toBe(
      '{"actor":"engine","at":"2027-01-01T00:00:00.000Z","data":{"message":"a"},"previousHash":null,"runId":null,"seq":1,"stream":"chain","type":"run.failed","version":1}',
    );
  });

  it('refuses an append after an event that is no longer the last', async () => {
    const [first] = await append(database, { stream: 'race', after: undefined, events: [failure('a'), failure('b')] });
    await expect(append(database, { stream: 'race', after: first, events: [failure('c')] })).rejects.toThrow(
      'duplicate key',
    );
  });

  it.each([`UPDATE events SET actor = 'x'`, 'DELETE FROM events', 'TRUNCATE events'])(
    'refuses its owner: %s',
    async (statement) => {
      await expect(runSql(database, statement)).rejects.toThrow('append-only');
    },
  );

  it('stores NUL and half a surrogate pair', async () => {
    await append(database, { stream: 'odd', after: undefined, events: [failure("\u0000'\ud83d")] });
    expect((await new EventRepository(database).readStream('odd'))[0]?.data).toEqual({ message: "\u0000'\ufffd" });
  });

  it('will not read a stream with a broken link', async () => {
    const [first] = await append(database, { stream: 'broken', after: undefined, events: [failure('a')] });
    await append(database, { stream: 'broken', after: { ...first!, hash: sha256('other') }, events: [failure('b')] });
    await expect(new EventRepository(database).readStream('broken')).rejects.toThrow('broken at event 2');
  });

  it('will not fold an event that it does not know', async () => {
    await append(database, {
      stream: 'newer',
      after: undefined,
      events: [{ ...failure('a'), type: 'run.teleported' as never }],
    });
    await expect(new EventRepository(database).readRun('newer')).rejects.toThrow('needs a newer Andon');
  });

  it('pages through the log without a gap', async () => {
    await append(database, { stream: 'paged', after: undefined, events: ['a', 'b', 'c'].map(failure) });
    const log = new PostgresLogStore(database);
    const first = await log.from((await log.from(0, 1000)).at(-3)!.position, 2);
    const second = await log.from(first.at(-1)!.position + 1, 2);
    expect([first, second].map((page) => page.map(({ body }) => JSON.parse(body).seq))).toEqual([[1, 2], [3]]);
  });
});

describe('artifacts', () => {
  it.each([0, 5, 2 ** 20, 2.5 * 2 ** 20])('gives back %i bytes under their hash, however they arrive', async (size) => {
    const artifacts = new ArtifactStore(database);
    const content = randomBytes(size);
    const pieces = Readable.from([content.subarray(0, 3), content.subarray(3)]);
    expect([await artifacts.put(pieces), await artifacts.put(content)]).toEqual([sha256(content), sha256(content)]);
    expect(sha256(await buffer(artifacts.read(sha256(content))))).toBe(sha256(content));
  });

  it('throws for one that is missing, or filed under the wrong hash', async () => {
    const artifacts = new ArtifactStore(database);
    await expect(buffer(artifacts.read(sha256('absent')))).rejects.toThrow('There is no artifact');
    await runSql(database, 'INSERT INTO artifacts VALUES ($1, 4, $2)', [
      sha256('true'),
      [await artifacts.put(Buffer.from('fake'))],
    ]);
    await expect(buffer(artifacts.read(sha256('true')))).rejects.toThrow('does not match');
  });

  it('clears text and reports before they are stored', async () => {
    const texts = new Texts(new ArtifactStore(database), new Secrets(['se"cret']));
    expect(await texts.read(await texts.put('a se"cret'))).toBe('a [secret removed]');
    expect(await texts.readReport(await texts.putReport({ summary: 'a se"cret' }))).toEqual({
      summary: 'a [secret removed]',
      text: 'a [secret removed]',
      findings: [],
    });
  });
});

describe('the role of step services', () => {
  it('can add and read artifacts, and nothing else', async () => {
    const url = await artifactRoleUrl(servers.databaseUrl);
    expect([await artifactRoleUrl(servers.databaseUrl), await artifactRoleUrl(url)]).toEqual([url, url]);

    await withDatabase(url, async (restricted) => {
      const artifacts = new ArtifactStore(restricted);
      expect(String(await buffer(artifacts.read(await artifacts.put(Buffer.from('mine')))))).toBe('mine');
      for (const statement of [
        'SELECT FROM events',
        'SELECT FROM step_role',
        'DELETE FROM relay',
        'DELETE FROM artifacts',
        'UPDATE artifact_chunks SET hash = hash',
      ]) {
        await expect(runSql(restricted, statement)).rejects.toThrow('permission denied');
      }
      await expect(append(restricted, { stream: 'forged', after: undefined, events: [failure('a')] })).rejects.toThrow(
        'permission denied',
      );
    });
  });
});
