import type { NewToken, TokenRequest, TokenView } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { API_TOKEN_PREFIX } from '@andon/secrets';
import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error';
import { digestOf, newSecret } from './bearer-secret';
import { unauthorized, type Caller, type Identity } from './caller';

const STREAM = 'tokens';
const ACTIVE = 'NOT revoked AND expires_at > now()';
export const ACTIVE_TOKENS = `SELECT digest FROM api_tokens WHERE ${ACTIVE}`;
const CREATORS = 'earlier_creators || created_by';
const CREATED_BY = `lower($1) IN (SELECT lower(unnest(${CREATORS})))`;
const VIEW = `name, role, created_by AS "createdBy", ${CREATORS} AS creators,
  created_at AS "createdAt", expires_at AS "expiresAt",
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

  /** An actor's tokens include those that were made with one of them. */
  async list(createdBy?: string): Promise<TokenView[]> {
    const query = `SELECT ${VIEW} FROM api_tokens WHERE $1::text IS NULL OR ${CREATED_BY} ORDER BY name`;
    return (await this.database.rows<Row>(query, [createdBy ?? null])).map(viewOf);
  }

  /** Nobody learns the token until its event is committed. The lock keeps a token from making one as it is revoked. */
  async create({ name, role, days }: TokenRequest, { actor, grantor }: Identity): Promise<NewToken> {
    const token = API_TOKEN_PREFIX + newSecret();
    const byToken = actor.startsWith('token:');
    const [row] = await this.database.rows<Row>(
      `WITH parent AS (SELECT ${CREATORS} AS creators FROM api_tokens WHERE digest = $6 AND ${ACTIVE} FOR SHARE)
       INSERT INTO api_tokens (name, digest, role, created_by, expires_at, earlier_creators)
       SELECT $1, $2, $3, $4, now() + $5 * interval '24 hours', coalesce((SELECT creators FROM parent), '{}')
       WHERE NOT $7 OR EXISTS (SELECT FROM parent) ON CONFLICT DO NOTHING RETURNING ${VIEW}`,
      [name, digestOf(token), role, actor, days, grantor, byToken],
    );
    if (!row && byToken && !(await this.isActive(grantor))) throw unauthorized();
    if (!row) throw new ApiError(409, 'name_taken', `A token is named "${name}". Revoke it, or choose another name.`);
    const view = viewOf(row);
    const data = { name, role, expiresAt: view.expiresAt };
    await this.recorder.record({ stream: STREAM, type: 'token.created', actor, data }).catch(async (error: unknown) => {
      await this.forget(digestOf(token));
      throw error;
    });
    return { ...view, token };
  }

  async revoke(name: string, actor: string): Promise<TokenView> {
    const [revoked] = await this.revokeWhere('name = $1', name, actor);
    if (revoked) return revoked;
    throw new ApiError(404, 'unknown_token', `No token is named "${name}". \`andon token list\` shows them.`);
  }

  async revokeAllOf(createdBy: string, actor: string): Promise<TokenView[]> {
    const revoked = await this.revokeWhere(CREATED_BY, createdBy, actor);
    if (revoked.length > 0) return revoked;
    throw new ApiError(
      404,
      'unknown_token',
      `No token comes from ${createdBy}. \`andon token list\` shows who made each.`,
    );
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

  /** A leaked token must stop even while the engine is away. Its row stays until the event is committed. */
  private async revokeWhere(condition: string, value: string, actor: string): Promise<TokenView[]> {
    // One of them may have made another while the statement ran.
    const stop = `UPDATE api_tokens SET revoked = true WHERE ${condition} AND NOT revoked RETURNING name`;
    while ((await this.database.rows(stop, [value])).length > 0);
    const found = await this.database.rows<Row & { digest: string }>(
      `SELECT digest, ${VIEW} FROM api_tokens WHERE ${condition} AND revoked ORDER BY name`,
      [value],
    );
    const revoked: TokenView[] = [];
    for (const { digest, ...row } of found) {
      await this.recorder
        .record({ stream: STREAM, type: 'token.revoked', actor, data: { name: row.name } })
        .catch(() => {
          const message =
            'The token no longer works, but the engine did not record that. Revoke it again once it runs.';
          throw new ApiError(503, 'engine_unreachable', message);
        });
      await this.forget(digest);
      revoked.push(viewOf(row));
    }
    return revoked;
  }

  private async forget(digest: string): Promise<void> {
    await this.database.rows('DELETE FROM api_tokens WHERE digest = $1', [digest]);
  }
}
