import type { SessionView } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { digestOf, newSecret } from './bearer-secret';
import type { Caller, Identity, SessionSecrets } from './caller';
import { sealTokens, type ProviderTokens } from './provider-tokens';
import { ACTIVE_TOKENS } from './tokens';

export const SESSIONS_STREAM = 'sessions';
export const IDENTITY = 'actor, name, role, grantor';
/** Of a session or a link that came from an API token, and so ends with it. */
export const FROM_TOKEN = "starts_with(actor, 'token:')";
export const LIVE = `ended_by IS NULL AND expires_at > now() AND (NOT ${FROM_TOKEN} OR grantor IN (${ACTIVE_TOKENS}))`;
export const SESSION_VIEW = `id, actor, name, role, CASE WHEN provider_tokens IS NULL THEN 'link' ELSE 'oidc' END AS method,
  started_at AS "startedAt", expires_at AS "expiresAt"`;

export type SessionRow = Omit<SessionView, `${string}At`> & { startedAt: Date; expiresAt: Date };

export const sessionViewOf = (row: SessionRow): SessionView => ({
  ...row,
  startedAt: row.startedAt.toISOString(),
  expiresAt: row.expiresAt.toISOString(),
});

const digestOfBoth = ({ cookie, csrfToken }: SessionSecrets): string => digestOf(`${cookie} ${csrfToken}`);

/** Who is signed in. The database's clock ends a session, so replicas agree. */
@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly recorder: Recorder,
  ) {}

  /** The event comes first, so that no session exists without one. `tokens` are absent for a link. */
  async start(identity: Identity, lifeMs: number, tokens?: ProviderTokens): Promise<SessionSecrets> {
    const { actor, name, role, grantor } = identity;
    const id = newSecret().slice(0, 12);
    const data = { id, role, method: tokens ? 'oidc' : 'link' };
    await this.recorder.record({ stream: SESSIONS_STREAM, type: 'session.started', actor, data });
    const secrets = { cookie: newSecret(), csrfToken: newSecret() };
    await this.database.rows(
      `WITH swept AS (DELETE FROM sessions WHERE expires_at < now() AND ended_by IS NULL)
       INSERT INTO sessions (id, digest, ${IDENTITY}, provider_tokens, expires_at)
       VALUES ($1, $2, $3, $4, $5, $6, $7, now() + $8 * interval '1 millisecond')`,
      [id, digestOfBoth(secrets), actor, name, role, grantor, tokens ? sealTokens(secrets, tokens) : null, lifeMs],
    );
    return secrets;
  }

  recordRefusal(actor: string, reason: string): Promise<void> {
    return this.recorder.record({ stream: SESSIONS_STREAM, type: 'session.refused', actor, data: { reason } });
  }

  async find(secrets: SessionSecrets): Promise<Caller | undefined> {
    const [row] = await this.database.rows<Caller & { id: string; checkedAgoMs: number | null }>(
      `SELECT id, ${IDENTITY}, expires_at AS "expiresAt",
         CASE WHEN provider_tokens IS NOT NULL THEN extract(epoch FROM now() - checked_at)::float8 * 1000 END AS "checkedAgoMs"
       FROM sessions WHERE digest = $1 AND ${LIVE}`,
      [digestOfBoth(secrets)],
    );
    if (!row) return undefined;
    const { id, checkedAgoMs, ...caller } = row;
    return { ...caller, session: { ...secrets, id, checkedAgoMs } };
  }

  async list(actor?: string): Promise<SessionView[]> {
    const rows = await this.database.rows<SessionRow>(
      `SELECT ${SESSION_VIEW} FROM sessions WHERE ${LIVE} AND ($1::text IS NULL OR lower(actor) = lower($1))
       ORDER BY started_at DESC`,
      [actor ?? null],
    );
    return rows.map(sessionViewOf);
  }
}
