import type { SqlReader } from '@andon/protocol';
import { randomBytes } from 'node:crypto';
import { managerOf, type Database } from '../database';
import { loginOf } from '../step-role';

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
    const password = randomBytes(24).toString('hex');
    const { role, url } = await loginOf(transaction, 'audit', { databaseUrl, password });
    const exists = (await manager.query<unknown[]>('SELECT FROM pg_roles WHERE rolname = $1', [role])).length > 0;
    await manager.query(`${exists ? 'ALTER' : 'CREATE'} ROLE ${role} LOGIN CONNECTION LIMIT 5 PASSWORD '${password}'`);
    await manager.query(`GRANT SELECT ON ${VIEWS.join()} TO ${role}`);
    await record(role);

    // Any other parameter may be a credential of the owner's.
    for (const name of [...url.searchParams.keys()])
      if (!/^(host|port|sslmode|user|password)$/.test(name)) url.searchParams.delete(name);
    return { role, url: url.href, views: VIEWS };
  });
  return issued.catch(unlessForbidden);
}
