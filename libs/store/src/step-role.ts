import { createHash, randomBytes } from 'node:crypto';
import pg from 'pg';
import { withDatabase } from './database';

/**
 * The URL for step services: a role that can add and read artifacts, and nothing else. It is created on first use.
 * A URL that already cannot see the log is given back as it is.
 */
export function artifactRoleUrl(databaseUrl: string): Promise<string> {
  return withDatabase(databaseUrl, (database) =>
    database.exclusively('schema', async (sql) => {
      const [self] = await sql.rows<{ owns: boolean; place: string }>(
        `SELECT has_table_privilege('events', 'SELECT, INSERT') AS owns, current_database() AS place`,
      );
      if (!self?.owns) return databaseUrl;

      // Roles belong to the whole server, which may hold several installations.
      const name = `andon_steps_${createHash('sha256').update(self.place).digest('hex').slice(0, 8)}`;
      await sql.rows('INSERT INTO step_role (password) VALUES ($1) ON CONFLICT DO NOTHING', [
        randomBytes(24).toString('hex'),
      ]);
      const [{ password } = { password: '' }] = await sql.rows<{ password: string }>('SELECT password FROM step_role');
      const exists = (await sql.rows('SELECT FROM pg_roles WHERE rolname = $1', [name])).length > 0;
      await sql
        .rows(`${exists ? 'ALTER' : 'CREATE'} ROLE ${name} LOGIN PASSWORD ${pg.escapeLiteral(password)}`)
        .catch((error: Error) => {
          throw new Error(
            `The database user cannot create the role for step services (${error.message}). Grant it CREATEROLE.`,
          );
        });
      await sql.rows(`GRANT SELECT, INSERT ON artifacts, artifact_chunks TO ${name}`);

      const url = new URL(databaseUrl);
      url.searchParams.set('user', name);
      url.searchParams.set('password', password);
      return Object.assign(url, { username: '', password: '', pathname: `/${encodeURIComponent(self.place)}` }).href;
    }),
  );
}
