import { packageRoot } from '@andon/home';
import { startTestServers } from '@andon/testing';
import { jest } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Database, ensureReadModels, withDatabase } from '.';
import { managerOf } from './database';
import { query } from './testing';

let servers: Awaited<ReturnType<typeof startTestServers>>;

beforeAll(async () => {
  servers = await startTestServers();
});
afterAll(() => servers.stop());

describe.each([
  ['a new database', 'fresh', 'SELECT'],
  ['the database of 0.1.0', 'released', readFileSync(join(packageRoot, 'tests/fleet/formats/0.1.0.sql'), 'utf8')],
])('on %s', (_, name, dump) => {
  let database: Database;

  async function changes() {
    const { dataSource } = managerOf(database);
    // TypeORM reads a schema with several queries at once on one connection, which `pg` deprecates.
    const runner = dataSource.createQueryRunner();
    const [send, inTurn] = [runner.query.bind(runner), pLimit(1)];
    runner.query = (...args) => inTurn(send, ...args);
    jest.spyOn(dataSource, 'createQueryRunner').mockReturnValueOnce(runner);
    return (await dataSource.driver.createSchemaBuilder().log()).upQueries.map(({ query }) => query);
  }

  beforeAll(async () => {
    await withDatabase(servers.databaseUrl, (server) => query(server, `CREATE DATABASE ${name}`));
    const url = Object.assign(new URL(servers.databaseUrl), { pathname: name }).href;
    await withDatabase(url, (empty) => query(empty, dump));
    database = await Database.connect(url);
    await database.migrate();
    await ensureReadModels(database);
  });
  afterAll(() => database.close());

  it('the entities describe the migrated tables exactly', async () => {
    expect(await changes()).toEqual([]);
  });

  it('every table has an entity', async () => {
    const tables = await query<{ name: string }>(
      database,
      `SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema() AND tablename <> 'migrations'`,
    );
    const described = managerOf(database).dataSource.entityMetadatas.map(({ tableName }) => tableName);
    expect(described.sort()).toEqual(tables.map(({ name }) => name).sort());
  });

  it('a column that no entity has is noticed', async () => {
    await query(database, 'ALTER TABLE workers ADD stray text');
    const found = await changes();
    await query(database, 'ALTER TABLE workers DROP stray');
    expect(found).toContain('ALTER TABLE "workers" DROP COLUMN "stray"');
  });
});
