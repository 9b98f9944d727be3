import { Raw, type FindOptionsWhere } from 'typeorm';
import { query } from '../database';
import { Repository } from '../repository';
import { ACTIVE_TOKEN, ApiTokenEntity } from './api-token.entity';

/** An actor's tokens include those that were made with one of them. */
export type TokenFilter = { name: string } | { creator: string };

const CREATORS = 'earlier_creators || created_by';

const whereOf = (filter: TokenFilter): FindOptionsWhere<ApiTokenEntity> =>
  'name' in filter
    ? filter
    : { createdBy: Raw(() => `lower(:creator) IN (SELECT lower(unnest(${CREATORS})))`, filter) };

export class ApiTokenRepository extends Repository {
  private readonly tokens = this.manager.getRepository(ApiTokenEntity);

  list(creator?: string): Promise<ApiTokenEntity[]> {
    return this.tokens.find({ where: creator ? whereOf({ creator }) : {}, order: { name: 'ASC' } });
  }

  /**
   * Gives nothing when the name is taken, or when the token that makes this one is no longer active. One statement, whose
   * lock keeps a token from making another while it is revoked.
   */
  async add(
    { name, digest, role, createdBy }: Pick<ApiTokenEntity, 'name' | 'digest' | 'role' | 'createdBy'>,
    days: number,
    parentDigest?: string,
  ): Promise<ApiTokenEntity | undefined> {
    const [token] = await query<ApiTokenEntity>(
      this.database,
      `WITH parent AS (SELECT ${CREATORS} AS creators FROM api_tokens WHERE digest = $6 AND ${ACTIVE_TOKEN} FOR SHARE)
       INSERT INTO api_tokens (name, digest, role, created_by, expires_at, earlier_creators)
       SELECT $1, $2, $3, $4, now() + $5 * interval '24 hours', coalesce((SELECT creators FROM parent), '{}')
       WHERE $6 IS NULL OR EXISTS (SELECT FROM parent) ON CONFLICT DO NOTHING
       RETURNING name, digest, role, revoked, created_by AS "createdBy", earlier_creators AS "earlierCreators",
         created_at AS "createdAt", expires_at AS "expiresAt", last_used_at AS "lastUsedAt", 'active' AS state`,
      [name, digest, role, createdBy, days, parentDigest ?? null],
    );
    return token;
  }

  /** Finds an active token and notes its use, to the minute. One statement, because every request runs it. */
  async use(digest: string): Promise<Pick<ApiTokenEntity, 'name' | 'role' | 'expiresAt'> | undefined> {
    const [token] = await query<ApiTokenEntity>(
      this.database,
      `WITH used AS (
         UPDATE api_tokens SET last_used_at = now()
         WHERE digest = $1 AND ${ACTIVE_TOKEN} AND coalesce(last_used_at < now() - interval '1 minute', true))
       SELECT name, role, expires_at AS "expiresAt" FROM api_tokens WHERE digest = $1 AND ${ACTIVE_TOKEN}`,
      [digest],
    );
    return token;
  }

  isActive(digest: string): Promise<boolean> {
    return this.tokens.createQueryBuilder().where({ digest }).andWhere(ACTIVE_TOKEN).getExists();
  }

  /** Gives every matching token that is now revoked, whether by this call or an earlier one. */
  async revoke(filter: TokenFilter): Promise<ApiTokenEntity[]> {
    // One of them may have made another while the statement ran.
    while ((await this.tokens.update({ ...whereOf(filter), revoked: false }, { revoked: true })).affected);
    return this.tokens.find({ where: { ...whereOf(filter), revoked: true }, order: { name: 'ASC' } });
  }

  async delete(digest: string): Promise<void> {
    await this.tokens.delete({ digest });
  }
}
