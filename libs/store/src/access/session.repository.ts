import { In, IsNull, type QueryDeepPartialEntity } from 'typeorm';
import { query } from '../database';
import { inMs, Repository } from '../repository';
import { ACTIVE_TOKEN } from './api-token.entity';
import { EXPIRED, FROM_TOKEN, grantsWhere, type Grant, type GrantFilter } from './grant';
import { SessionEntity } from './session.entity';

export type SessionSummary = Pick<
  SessionEntity,
  'id' | 'actor' | 'name' | 'role' | 'providerTokens' | 'startedAt' | 'expiresAt'
>;
export type EndedSession = Record<'id' | 'actor' | 'by' | 'reason', string>;

/** Of the checks with the identity provider that began after some time. */
export interface RoleCheck {
  role: string;
  tokens: Buffer;
  confirmed: boolean;
  underWay: boolean;
  uncheckable: boolean;
}

type Changes = QueryDeepPartialEntity<SessionEntity>;

const LIVE = `ended_by IS NULL AND expires_at > now()
  AND (NOT ${FROM_TOKEN} OR grantor IN (SELECT api_tokens.digest FROM api_tokens WHERE ${ACTIVE_TOKEN}))`;
const NOT_ENDED = { endedBy: IsNull() };
const LOCKED = { busyUntil: inMs(60_000) };
const UNLOCKED = { busyUntil: (): string => "'-infinity'" };

export class SessionRepository extends Repository {
  private readonly sessions = this.manager.getRepository(SessionEntity);

  async add(
    session: Omit<Grant, 'expiresAt'> & Pick<SessionEntity, 'id' | 'providerTokens'>,
    lifeMs: number,
  ): Promise<void> {
    await this.sessions.delete({ ...EXPIRED, ...NOT_ENDED });
    await this.sessions.insert({ ...session, expiresAt: inMs(lifeMs) });
  }

  findLive(digest: string): Promise<SessionEntity | null> {
    return this.sessions.createQueryBuilder().where({ digest }).andWhere(LIVE).getOne();
  }

  listLive(actor?: string): Promise<SessionSummary[]> {
    const builder = this.sessions.createQueryBuilder().where(LIVE).orderBy('started_at', 'DESC');
    return (actor ? builder.andWhere(grantsWhere({ actor })) : builder).getMany();
  }

  /** Ends live sessions, and locks them for the caller to record. */
  async end(filter: GrantFilter | { id: string }, endedBy: string, endReason: string): Promise<SessionSummary[]> {
    const { raw } = (await this.sessions
      .createQueryBuilder()
      .update({ endedBy, endReason, ...LOCKED })
      .where('id' in filter ? filter : grantsWhere(filter))
      .andWhere(LIVE)
      .returning(
        'id, actor, name, role, provider_tokens AS "providerTokens", started_at AS "startedAt", expires_at AS "expiresAt"',
      )
      .execute()) as { raw: SessionSummary[] };
    return raw;
  }

  /** Locks the ended sessions that no replica is recording. */
  async lockEnded(): Promise<EndedSession[]> {
    const update = this.sessions
      .createQueryBuilder()
      .update(LOCKED)
      .where('ended_by IS NOT NULL AND busy_until < now()');
    return (await update.returning('id, actor, ended_by AS by, end_reason AS reason').execute()).raw as EndedSession[];
  }

  async unlockEnded(ids: string[]): Promise<void> {
    await this.sessions.update({ id: In(ids) }, UNLOCKED);
  }

  async delete(id: string): Promise<void> {
    await this.sessions.delete({ id });
  }

  /** By the database's clock, and as text, which keeps the microseconds. */
  async timeAgo(ms: number): Promise<string> {
    const [row] = await query<{ time: string }>(this.database, `SELECT (${inMs(-ms)()})::text AS time`);
    return String(row?.time);
  }

  /** Locks the session for a check of its role, unless one is under way or began after `since`. */
  async beginRoleCheck(id: string, since: string): Promise<Pick<RoleCheck, 'role' | 'tokens'> | undefined> {
    const { raw } = (await this.sessions
      .createQueryBuilder()
      .update({ askedAt: () => 'now()', ...LOCKED })
      .where({ id, ...NOT_ENDED })
      .andWhere('asked_at < :since AND busy_until < now()', { since })
      .returning('role, provider_tokens AS tokens')
      .execute()) as { raw: RoleCheck[] };
    return raw[0];
  }

  /** Gives nothing once the session has ended. */
  roleCheckSince(id: string, since: string): Promise<RoleCheck | undefined> {
    return this.sessions
      .createQueryBuilder()
      .select(['role', 'provider_tokens AS tokens', 'uncheckable', 'checked_at >= :since AS confirmed'])
      .addSelect('asked_at < :since OR busy_until > now()', 'underWay')
      .where({ id, ...NOT_ENDED })
      .setParameters({ since })
      .getRawOne();
  }

  confirmRole(id: string, role: string): Promise<void> {
    return this.update(id, { checkedAt: () => 'asked_at', uncheckable: false, role });
  }

  endRoleCheck(id: string): Promise<void> {
    return this.update(id, UNLOCKED);
  }

  /** An ended session stays as it is. */
  async update(id: string, changes: Changes): Promise<void> {
    await this.sessions.update({ id, ...NOT_ENDED }, changes);
  }
}
