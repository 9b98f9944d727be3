import type { NewToken, TokenRequest, TokenView } from '@andon/protocol';
import { API_TOKEN_PREFIX } from '@andon/secrets';
import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error';
import { Recorder } from '../recorder';
import { digestOf, newSecret } from './bearer-secret';
import type { Caller } from './caller';

const STREAM = 'tokens';
const ACTIVE = 'NOT revoked AND expires_at > now()';
const VIEW = `name, role, created_by AS "createdBy", created_at AS "createdAt", expires_at AS "expiresAt",
  last_used_at AS "lastUsedAt", CASE WHEN ${ACTIVE} THEN 'active' WHEN revoked THEN 'revoked' ELSE 'expired' END AS state`;

type Row = Omit<TokenView, `${string}At`> & { createdAt: Date; expiresAt: Date; lastUsedAt: Date | null };

const viewOf = (row: Row): TokenView => ({
  ...row,
  createdAt: row.createdAt.toISOString(),
  expiresAt: row.expiresAt.toISOString(),
  lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
});

@Injectable()
export class Tokens {
  constructor(
    private readonly database: Database,
    private readonly recorder: Recorder,
  ) {}

  async list(): Promise<TokenView[]> {
    return (await this.database.rows<Row>(`SELECT ${VIEW} FROM api_tokens ORDER BY name`)).map(viewOf);
  }

  /** Nobody learns the token until its event is committed. */
  async create({ name, role, days }: TokenRequest, actor: string): Promise<NewToken> {
    const token = API_TOKEN_PREFIX + newSecret();
    const [row] = await this.database.rows<Row>(
      `INSERT INTO api_tokens (name, digest, role, created_by, expires_at)
       VALUES ($1, $2, $3, $4, now() + $5 * interval '24 hours') ON CONFLICT DO NOTHING RETURNING ${VIEW}`,
      [name, digestOf(token), role, actor, days],
    );
    if (!row) throw new ApiError(409, 'name_taken', `A token is named "${name}". Revoke it, or choose another name.`);
    const view = viewOf(row);
    const data = { name, role, expiresAt: view.expiresAt };
    await this.recorder.record({ stream: STREAM, type: 'token.created', actor, data }).catch(async (error: unknown) => {
      await this.forget(digestOf(token));
      throw error;
    });
    return { ...view, token };
  }

  /** A leaked token must stop even while the engine is away. Its row stays until the event is committed. */
  async revoke(name: string, actor: string): Promise<TokenView> {
    const [found] = await this.database.rows<Row & { digest: string }>(
      `UPDATE api_tokens SET revoked = true WHERE name = $1 RETURNING digest, ${VIEW}`,
      [name],
    );
    if (!found)
      throw new ApiError(404, 'unknown_token', `No token is named "${name}". \`andon token list\` shows them.`);
    const { digest, ...row } = found;
    await this.recorder.record({ stream: STREAM, type: 'token.revoked', actor, data: { name } }).catch(() => {
      const message = 'The token no longer works, but the engine did not record that. Revoke it again once it runs.';
      throw new ApiError(503, 'engine_unreachable', message);
    });
    await this.forget(digest);
    return viewOf(row);
  }

  async holderOf(token: string): Promise<Caller | undefined> {
    if (!token.startsWith(API_TOKEN_PREFIX)) return undefined;
    const [caller] = await this.database.rows<Caller>(
      `WITH used AS (
         UPDATE api_tokens SET last_used_at = now()
         WHERE digest = $1 AND ${ACTIVE} AND coalesce(last_used_at < now() - interval '1 minute', true))
       SELECT 'token:' || name AS actor, name, role, digest AS grantor, expires_at AS "expiresAt"
       FROM api_tokens WHERE digest = $1 AND ${ACTIVE}`,
      [digestOf(token)],
    );
    return caller;
  }

  async isActive(digest: string): Promise<boolean> {
    return (await this.database.rows(`SELECT FROM api_tokens WHERE digest = $1 AND ${ACTIVE}`, [digest])).length > 0;
  }

  private async forget(digest: string): Promise<void> {
    await this.database.rows('DELETE FROM api_tokens WHERE digest = $1', [digest]);
  }
}
