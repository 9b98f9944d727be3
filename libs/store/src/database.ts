import 'reflect-metadata';
import pg from 'pg';
import { DataSource, MigrationExecutor, type EntityManager } from 'typeorm';
import { ACCESS_ENTITIES } from './access/entities';
import { AUDIT_ENTITIES } from './audit/entities';
import { INTAKE_ENTITIES } from './intake/entities';
import { lockCall, type Lock } from './locks';
import { LOG_ENTITIES } from './log/entities';
import { CreateAccess } from './migrations/create-access';
import { CreateAudit } from './migrations/create-audit';
import { CreateIntake } from './migrations/create-intake';
import { CreateScores } from './migrations/create-scores';
import { CreateLog } from './migrations/create-log';
import { FollowAccess } from './migrations/follow-access';
import { LeaseSteps } from './migrations/lease-steps';
import { ShareLog } from './migrations/share-log';
import { SCORES_ENTITIES } from './scores/entities';

const IDLE_MS = 30_000;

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

/** A pool of connections, or one transaction on it. Repositories work the same on either. */
export class Database {
  private constructor(private readonly manager: EntityManager) {}

  private get source(): DataSource {
    return this.manager.dataSource;
  }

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
      migrations: [
        CreateLog,
        CreateAccess,
        CreateAudit,
        CreateIntake,
        CreateScores,
        ShareLog,
        FollowAccess,
        LeaseSteps,
      ],
      // No setting of the session belongs here: PgBouncer refuses most at start-up, and would lend the rest to others.
      extra: { Client, keepAlive: true, keepAliveInitialDelayMillis: 10_000 },
    });
    return new Database((await source.initialize()).manager);
  }

  /**
   * One transaction that no other holder of the same lock overlaps, in any process. The server ends it when the holder
   * has neither spoken nor read for `idleMs`, so that a frozen process does not hold up the rest.
   */
  exclusively<T>(lock: Lock, work: (transaction: Database) => Promise<T>, idleMs = IDLE_MS): Promise<T> {
    return this.manager.transaction(async (manager) => {
      await manager.query(
        `SELECT set_config('idle_in_transaction_session_timeout', $1, true), set_config('tcp_user_timeout', $1, true),
           ${lockCall(lock)}`,
        [idleMs],
      );
      return work(new Database(manager));
    });
  }

  private withMigrations<T>(work: (executor: MigrationExecutor) => Promise<T>): Promise<T> {
    return this.exclusively('schema', ({ manager }) => work(new MigrationExecutor(this.source, manager.queryRunner)));
  }

  /** Throws unless the table can be read. */
  async ping(table: 'runs' | 'artifacts'): Promise<void> {
    await this.manager.query(`SELECT FROM ${table} LIMIT 0`);
  }

  migrate(): Promise<unknown> {
    return this.withMigrations((executor) => executor.executePendingMigrations());
  }

  /** Those that a later release has applied. */
  async unknownMigrations(): Promise<string[]> {
    const applied = await this.withMigrations((executor) => executor.getExecutedMigrations());
    return applied.map(({ name }) => name).filter((name) => !this.source.migrations.some((own) => own.name === name));
  }

  close(): Promise<void> {
    return this.source.destroy();
  }
}

/** The index exports neither this nor `query`, so no service can run a statement of its own. */
export const managerOf = (database: Database): EntityManager => database['manager'];

/** Gives rows for every kind of statement, where TypeORM's own `query` adds a count to those of some. */
export async function query<Row>(database: Database, statement: string, parameters?: unknown[]): Promise<Row[]> {
  const { queryRunner, dataSource } = managerOf(database);
  const runner = queryRunner ?? dataSource.createQueryRunner();
  try {
    return (await runner.query(statement, parameters, true)).records as Row[];
  } finally {
    if (!queryRunner) await runner.release();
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

export function checkDatabase(databaseUrl: string): Promise<string> {
  return withDatabase(databaseUrl, async (database) => {
    const [row] = await query<{ server_version: string }>(database, 'SHOW server_version');
    await managerOf(database)
      .transaction((manager) => manager.query('SELECT'))
      .catch((error: Error) => {
        throw new Error(`${error.message}. Behind PgBouncer, set pool_mode to transaction or session`);
      });
    return String(row?.server_version);
  });
}
