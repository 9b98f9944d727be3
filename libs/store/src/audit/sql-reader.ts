import type { SqlReader } from '@andon/protocol';
import { hash, randomBytes } from 'node:crypto';
import { managerOf, type Database } from '../database';

const VIEWS = ['audit_events', 'audit_runs', 'audit_steps', 'audit_guards', 'audit_purges'];
const INSUFFICIENT_PRIVILEGE = '42501';

function unlessForbidden(error: Error & { code?: string }): undefined {
  if (error.code !== INSUFFICIENT_PRIVILEGE) throw error;
}

/**
 * Gives the role that can read the views a new password, and makes it if need be. `record` runs before it counts.
 * Gives nothing if the database's user may not manage roles.
 */
export function issueSqlReader(
  database: Database,
  databaseUrl: string,
  record: (role: string) => Promise<void>,
): Promise<SqlReader | undefined> {
  const issued = database.exclusively('schema', async (transaction) => {
    const manager = managerOf(transaction);
    const [{ place }] = await manager.query<[{ place: string }]>('SELECT current_database() AS place');
    // Roles belong to the whole server, which may hold several installations.
    const role = `andon_audit_${hash('sha256', place).slice(0, 8)}`;
    const password = randomBytes(24).toString('hex');
    const exists = (await manager.query<unknown[]>('SELECT FROM pg_roles WHERE rolname = $1', [role])).length > 0;
    await manager.query(`${exists ? 'ALTER' : 'CREATE'} ROLE ${role} LOGIN CONNECTION LIMIT 5 PASSWORD '${password}'`);
    await manager.query(`GRANT SELECT ON ${VIEWS.join()} TO ${role}`);
    await record(role);

    const url = new URL(databaseUrl);
    // Any other parameter may be a credential of the owner's.
    for (const name of [...url.searchParams.keys()])
      if (!/^(host|port|sslmode)$/.test(name)) url.searchParams.delete(name);
    Object.assign(url, { username: '', password: '', pathname: `/${encodeURIComponent(place)}` });
    url.searchParams.set('user', role);
    url.searchParams.set('password', password);
    return { role, url: url.href, views: VIEWS };
  });
  return issued.catch(unlessForbidden);
}
