import { sha256 } from '@andon/audit';
import type { SqlReader } from '@andon/protocol';
import type { Database } from '@andon/store';
import { randomBytes } from 'node:crypto';
import { ApiError } from '../api-error';

const VIEWS = ['audit_events', 'audit_runs', 'audit_steps', 'audit_guards', 'audit_purges'];
const INSUFFICIENT_PRIVILEGE = '42501';

function explain(error: Error & { code?: string }): never {
  if (error.code !== INSUFFICIENT_PRIVILEGE) throw error;
  throw new ApiError(422, 'bad_configuration', "Andon's database user may not manage roles. Grant it CREATEROLE.");
}

/** Gives the role that can read the views a new password, and makes it if need be. `record` runs before it counts. */
export function issueReader(
  database: Database,
  databaseUrl: string,
  record: (role: string) => Promise<void>,
): Promise<SqlReader> {
  return database.exclusively('schema', async (sql) => {
    const [{ place } = { place: '' }] = await sql.rows<{ place: string }>('SELECT current_database() AS place');
    // Roles belong to the whole server, which may hold several installations.
    const role = `andon_audit_${sha256(place).slice(0, 8)}`;
    const password = randomBytes(24).toString('hex');
    const exists = (await sql.rows('SELECT FROM pg_roles WHERE rolname = $1', [role])).length > 0;
    await sql
      .rows(`${exists ? 'ALTER' : 'CREATE'} ROLE ${role} LOGIN CONNECTION LIMIT 5 PASSWORD '${password}'`)
      .catch(explain);
    await sql.rows(`GRANT SELECT ON ${VIEWS.join()} TO ${role}`);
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
}
