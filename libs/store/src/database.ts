import 'reflect-metadata';
import pg from 'pg';
import { DataSource, MigrationExecutor, type EntityManager, type QueryRunner } from 'typeorm';
import { ACCESS_ENTITIES } from './access/entities';
import { AUDIT_ENTITIES } from './audit/entities';
import { INTAKE_ENTITIES } from './intake/entities';
import { LOG_ENTITIES } from './log/entities';
import { CreateAccess } from './migrations/create-access';
import { CreateAudit } from './migrations/create-audit';
import { CreateIntake } from './migrations/create-intake';
import { CreateScores } from './migrations/create-scores';
import { CreateLog } from './migrations/create-log';
import { FollowAccess } from './migrations/follow-access';
import { ShareLog } from './migrations/share-log';
import { SCORES_ENTITIES } from './scores/entities';

export interface Sql {
  rows<Row>(query: string, parameters?: unknown[]): Promise<Row[]>;
}

const LOCKS = { schema: 1, log: 2, relay: 3 };
const LOCK_SPACE = 0x616e64;
const IDLE_MS = 30_000;

/** The SQL call that takes a lock until the transaction ends. */
export const lockCall = (lock: keyof typeof LOCKS): string => `pg_advisory_xact_lock(${LOCK_SPACE}, ${LOCKS[lock]})`;

const sqlOf = (runner: QueryRunner): Sql => ({
  rows: async <Row>(query: string, parameters?: unknown[]) =>
    (await runner.query(query, parameters, true)).records as Row[],
});

/**
 * Between the pool's handing out a new connection and TypeORM's listening to it, an error from a server that is shutting
 * down would end the process. Its queries fail all the same.
 */
class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.on('error', () => undefined);
  }
}

export class Database implements Sql {
  private constructor(private readonly source: DataSource) {}

  static async connect(databaseUrl: string, poolSize = 2): Promise<Database> {
    const source = new DataSource({
      type: 'postgres',
      driver: pg,
      url: databaseUrl,
      poolSize,
      applicationName: 'andon',
      connectTimeoutMS: 30_000,
      installExtensions: false,
      parseInt8: true,
      entities: [...LOG_ENTITIES, ...ACCESS_ENTITIES, ...AUDIT_ENTITIES, ...INTAKE_ENTITIES, ...SCORES_ENTITIES],
      migrations: [CreateLog, CreateAccess, CreateAudit, CreateIntake, CreateScores, ShareLog, FollowAccess],
      // No setting of the session belongs here: PgBouncer refuses most at start-up, and would lend the rest to others.
      extra: {
        Client,
        keepAlive: true,
        keepAliveInitialDelayMillis: 10_000,
      },
    });
    return new Database(await source.initialize());
  }

  /** For the repositories of this library. */
  get manager(): EntityManager {
    return this.source.manager;
  }

  async rows<Row>(query: string, parameters?: unknown[]): Promise<Row[]> {
    const runner = this.source.createQueryRunner();
    try {
      return await sqlOf(runner).rows<Row>(query, parameters);
    } finally {
      await runner.release();
    }
  }

  /**
   * One transaction that no other holder of the same lock overlaps, in any process. The server ends it when the holder
   * has neither spoken nor read for `idleMs`, so that a frozen process does not hold up the rest.
   */
  exclusively<T>(lock: keyof typeof LOCKS, work: (sql: Sql) => Promise<T>, idleMs = IDLE_MS): Promise<T> {
    return this.locked(lock, (runner) => work(sqlOf(runner)), idleMs);
  }

  private locked<T>(lock: keyof typeof LOCKS, work: (runner: QueryRunner) => Promise<T>, idleMs = IDLE_MS): Promise<T> {
    return this.source.transaction(async (manager) => {
      const runner = manager.queryRunner as QueryRunner;
      await sqlOf(runner).rows(
        `SELECT set_config('idle_in_transaction_session_timeout', $1, true), set_config('tcp_user_timeout', $1, true),
           ${lockCall(lock)}`,
        [idleMs],
      );
      return work(runner);
    });
  }

  tryTransaction(): Promise<unknown> {
    return this.source.transaction((manager) => manager.query('SELECT'));
  }

  migrate(): Promise<unknown> {
    return this.locked('schema', (runner) => new MigrationExecutor(this.source, runner).executePendingMigrations());
  }

  /** Those that a later release has applied. */
  async unknownMigrations(): Promise<string[]> {
    const applied = await this.locked('schema', (runner) =>
      new MigrationExecutor(this.source, runner).getExecutedMigrations(),
    );
    return applied.map(({ name }) => name).filter((name) => !this.source.migrations.some((own) => own.name === name));
  }

  close(): Promise<void> {
    return this.source.destroy();
  }
}

export async function withDatabase<T>(databaseUrl: string, work: (database: Database) => Promise<T>): Promise<T> {
  const database = await Database.connect(databaseUrl);
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}

export async function prepareDatabase(databaseUrl: string): Promise<void> {
  await withDatabase(databaseUrl, (database) => database.migrate());
}

export function checkDatabase(databaseUrl: string): Promise<string> {
  return withDatabase(databaseUrl, async (database) => {
    const [row] = await database.rows<{ server_version: string }>('SHOW server_version');
    await database.tryTransaction().catch((error: Error) => {
      throw new Error(`${error.message}. Behind PgBouncer, set pool_mode to transaction or session`);
    });
    return String(row?.server_version);
  });
}
