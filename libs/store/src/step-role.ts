import { hash, randomBytes } from 'node:crypto';
import pg from 'pg';
import { managerOf, query, withDatabase, type Database } from './database';
import { StepRoleEntity } from './log/step-role.entity';

/** The operator can fix it, and the message says how. */
export class StepRoleError extends Error {}

const SEES_LOG = `has_table_privilege($1, 'events', 'SELECT, INSERT')`;

/** True for the restricted role. Before the first migration nobody has that role. */
export async function isStepRole(database: Database): Promise<boolean> {
  const [row] = await query<{ owns: boolean | null }>(
    database,
    `SELECT has_table_privilege(to_regclass('events'), 'SELECT, INSERT') AS owns`,
  );
  return row?.owns === false;
}

async function grant(database: Database, name: string, password: string | undefined): Promise<void> {
  const [existing] = await query<{ strong: boolean }>(
    database,
    `SELECT rolcreaterole OR ${SEES_LOG} AS strong FROM pg_roles WHERE rolname = $1`,
    [name],
  );
  if (existing?.strong) {
    throw new StepRoleError(
      `The database user ${name} can reach the event log, so step services must not have it. Name a new user.`,
    );
  }
  const role = pg.escapeIdentifier(name);
  // Without a password, as with a client certificate, a role that the operator made needs no change.
  if (!existing || password) {
    const login = `LOGIN${password ? ` PASSWORD ${pg.escapeLiteral(password)}` : ''}`;
    await query(database, `${existing ? 'ALTER' : 'CREATE'} ROLE ${role} ${login}`).catch((error: Error) => {
      throw new StepRoleError(
        `The database user cannot create the role for step services (${error.message}). Grant it CREATEROLE.`,
      );
    });
  }
  await query(database, `GRANT SELECT, INSERT ON artifacts, artifact_chunks TO ${role}`);
}

/** The name of a role that Andon makes, and the owner's URL with that role's login. */
export async function loginOf(
  database: Database,
  purpose: 'steps' | 'audit',
  { databaseUrl, password }: { databaseUrl: string; password: string },
): Promise<{ role: string; url: URL }> {
  const [{ place }] = await managerOf(database).query<[{ place: string }]>('SELECT current_database() AS place');
  // Roles belong to the whole server, which may hold several installations.
  const role = `andon_${purpose}_${hash('sha256', place).slice(0, 8)}`;
  const url = new URL(databaseUrl);
  url.searchParams.set('user', role);
  url.searchParams.set('password', password);
  // Without a name, the database is that of the user. A pooler may know it by a name of its own.
  const pathname = url.pathname.length > 1 ? url.pathname : `/${encodeURIComponent(place)}`;
  return { role, url: Object.assign(url, { username: '', password: '', pathname }) };
}

async function ownRoleUrl(database: Database, databaseUrl: string): Promise<URL> {
  const manager = managerOf(database);
  const generated = { password: randomBytes(24).toString('hex') };
  await manager.createQueryBuilder().insert().into(StepRoleEntity).values(generated).orIgnore().execute();
  const { password } = await manager.findOneByOrFail(StepRoleEntity, { onlyRow: true });
  return (await loginOf(database, 'steps', { databaseUrl, password })).url;
}

/**
 * The URL for step services: a role that can add and read artifacts, and nothing else. It is created on first use, as
 * `wantedUrl` names it or else with a name and password of its own. A URL that already cannot see the log is given back.
 */
export function artifactRoleUrl(databaseUrl: string, wantedUrl?: string): Promise<string> {
  return withDatabase(databaseUrl, async (database) => {
    if (await isStepRole(database)) return databaseUrl;
    return database.exclusively('schema', async (transaction) => {
      const url = new URL(wantedUrl ?? (await ownRoleUrl(transaction, databaseUrl)));
      const name = url.searchParams.get('user') ?? decodeURIComponent(url.username);
      if (!name)
        throw new StepRoleError(
          'The URL for step services names no user. Write it like postgres://user:password@host/andon.',
        );
      await grant(transaction, name, url.searchParams.get('password') ?? decodeURIComponent(url.password));
      return url.href;
    });
  });
}

/** Signs in as step services will. A pooler in between has its own list of users, and may sign them in as another. */
export async function checkStepRole(stepUrl: string): Promise<void> {
  const restricted = await withDatabase(stepUrl, isStepRole).catch((error: Error) => {
    throw new StepRoleError(
      `The step services cannot sign in to the database (${error.message}). Behind PgBouncer, name a user and ` +
        "password for them in ANDON_STEP_DATABASE_URL, and add both to PgBouncer's auth_file.",
    );
  });
  if (restricted) return;
  throw new StepRoleError(
    "The step services' login can reach the event log. Behind PgBouncer, take `user=` out of the database's entry.",
  );
}
