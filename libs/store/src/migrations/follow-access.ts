import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Sessions can be listed, ended and checked with the provider, and a token knows whom it came from. */
export class FollowAccess implements MigrationInterface {
  readonly name = 'FollowAccess1798700000023';

  async up(runner: QueryRunner): Promise<void> {
    // Until now a cookie was a whole session, and other ports may have received it.
    await runner.query(`
      DELETE FROM sessions;
      ALTER TABLE sessions
        ADD id text NOT NULL UNIQUE DEFAULT left(md5(random()::text), 12),
        ADD started_at timestamptz NOT NULL DEFAULT now(),
        ADD provider_tokens bytea,
        ADD checked_at timestamptz NOT NULL DEFAULT now(),
        ADD asked_at timestamptz NOT NULL DEFAULT now(),
        ADD uncheckable boolean NOT NULL DEFAULT false,
        ADD busy_until timestamptz NOT NULL DEFAULT '-infinity',
        ADD ended_by text,
        ADD end_reason text;
      ALTER TABLE api_tokens ADD earlier_creators text[] NOT NULL DEFAULT '{}';
    `);

    // From the log, since a token that made another may be gone, and its name taken again.
    const created = (await runner.query(
      `SELECT actor, body::jsonb -> 'data' ->> 'name' AS name FROM events
       WHERE stream = 'tokens' AND type = 'token.created' ORDER BY seq`,
    )) as { actor: string; name: string }[];
    const creators = new Map<string, string[]>();
    for (const { actor, name } of created) creators.set(`token:${name}`, [...(creators.get(actor) ?? []), actor]);
    for (const [token, all] of creators) {
      const parameters = [token, all.slice(0, -1)];
      await runner.query("UPDATE api_tokens SET earlier_creators = $2 WHERE 'token:' || name = $1", parameters);
    }
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
