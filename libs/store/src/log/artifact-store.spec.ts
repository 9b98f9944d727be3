import { Secrets } from '@andon/secrets';
import { startTestServers } from '@andon/testing';
import { createHash, randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { artifactRoleUrl, ArtifactStore, Database, PurgedArtifactError, Texts, withDatabase } from '..';
import { query } from '../testing';

const CHUNK_BYTES = 2 ** 20;
const sha256 = (content: Buffer) => createHash('sha256').update(content).digest('hex');

let servers: Awaited<ReturnType<typeof startTestServers>>;
let database: Database;
let artifacts: ArtifactStore;

const isStored = async (chunk: Buffer) =>
  (await query(database, 'SELECT FROM artifact_chunks WHERE hash = $1', [sha256(chunk)])).length > 0;

beforeAll(async () => {
  servers = await startTestServers();
  await withDatabase(servers.databaseUrl, (database) => database.migrate());
  database = await Database.connect(servers.databaseUrl);
  artifacts = new ArtifactStore(database);
});

afterAll(async () => {
  await database.close();
  await servers.stop();
});

it('deletes the chunks of a purged artifact, but for those that another holds', async () => {
  const [shared, own, others] = [randomBytes(CHUNK_BYTES), randomBytes(9), randomBytes(9)];
  const purged = await artifacts.put(Buffer.concat([shared, own]));
  const other = await artifacts.put(Buffer.concat([shared, others]));

  expect(await artifacts.purge(purged)).toBe(1);
  expect([await isStored(own), await artifacts.has(purged)]).toEqual([false, false]);
  await expect(buffer(artifacts.read(purged))).rejects.toThrow(PurgedArtifactError);
  expect(sha256(await buffer(artifacts.read(other)))).toBe(other);

  expect([await artifacts.purge(other), await isStored(shared)]).toEqual([0, false]);
});

it('keeps purged content out, whoever stores it again', async () => {
  const content = randomBytes(9);
  await artifacts.purge(await artifacts.put(content));
  await expect(artifacts.put(content)).rejects.toThrow('cannot be stored again');
  expect(await isStored(content)).toBe(false);

  await withDatabase(await artifactRoleUrl(servers.databaseUrl), async (step) => {
    expect(await new ArtifactStore(step, 'skip').put(content)).toBe(sha256(content));
    await expect(new ArtifactStore(step).purge(sha256(content))).rejects.toThrow('permission denied');
  });
  expect([await isStored(content), await artifacts.has(sha256(content))]).toEqual([false, false]);
});

it('files no artifact whose chunk a purge took while it was being stored', async () => {
  const shared = randomBytes(CHUNK_BYTES);
  const purged = await artifacts.put(shared);
  async function* overtaken() {
    yield shared;
    await artifacts.purge(purged);
    yield randomBytes(9);
  }
  await expect(artifacts.put(overtaken())).rejects.toThrow('store it again');
});

it('shows people a notice for purged text, and gives a step none', async () => {
  const texts = new Texts(artifacts, new Secrets([]));
  const [text, report] = [await texts.put('An address'), await texts.putReport({ summary: 'An address' })];
  await Promise.all([artifacts.purge(text), artifacts.purge(report)]);

  expect(await texts.show(text)).toMatch(/^\[content purged on \d{4}-/);
  expect((await texts.showReport(report)).summary).toBe(await texts.show(text));
  await expect(texts.read(text)).rejects.toThrow(PurgedArtifactError);
  await expect(texts.readReport(report)).rejects.toThrow(PurgedArtifactError);
  await expect(texts.show('0'.repeat(64))).rejects.toThrow('There is no artifact');
});
