import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { Recorder } from '../recorder';
import { digestOf, newSecret } from './bearer-secret';
import type { Caller, Identity } from './caller';

const LINK_MS = 10 * 60_000;
const STREAM = 'sessions';
const IDENTITY = 'actor, name, role, grantor';

/** Sign-ins, and the links that lead to one. The database's clock ends both, so replicas agree. */
@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly recorder: Recorder,
  ) {}

  /** Gives the cookie's value. The event comes first, so that no session exists without one. */
  async start({ actor, name, role, grantor }: Identity, method: 'oidc' | 'link', lifeMs: number): Promise<string> {
    await this.recorder.record({ stream: STREAM, type: 'session.started', actor, data: { role, method } });
    const secret = newSecret();
    await this.database.rows(
      `WITH swept AS (DELETE FROM sessions WHERE expires_at < now())
       INSERT INTO sessions (digest, ${IDENTITY}, expires_at)
       VALUES ($1, $2, $3, $4, $5, now() + $6 * interval '1 millisecond')`,
      [digestOf(secret), actor, name, role, grantor, lifeMs],
    );
    return secret;
  }

  recordRefusal(actor: string, reason: string): Promise<void> {
    return this.recorder.record({ stream: STREAM, type: 'session.refused', actor, data: { reason } });
  }

  async find(secret: string): Promise<Caller | undefined> {
    const [row] = await this.database.rows<Caller>(
      `SELECT ${IDENTITY}, expires_at AS "expiresAt" FROM sessions WHERE digest = $1 AND expires_at > now()`,
      [digestOf(secret)],
    );
    return row && { ...row, session: { secret, csrfToken: digestOf(`csrf ${secret}`) } };
  }

  /** The session ends even if the engine is away. */
  async end(secret: string, actor: string): Promise<void> {
    await this.database.rows('DELETE FROM sessions WHERE digest = $1', [digestOf(secret)]);
    await this.recorder.record({ stream: STREAM, type: 'session.ended', actor, data: {} });
  }

  async createLink({ actor, name, role, grantor }: Identity, next: string): Promise<{ code: string; lifeMs: number }> {
    await this.recorder.record({ stream: STREAM, type: 'link.created', actor, data: { role } });
    const code = newSecret();
    await this.database.rows(
      `WITH swept AS (DELETE FROM sign_in_links WHERE expires_at < now())
       INSERT INTO sign_in_links (digest, ${IDENTITY}, next, expires_at)
       VALUES ($1, $2, $3, $4, $5, $6, now() + $7 * interval '1 millisecond')`,
      [digestOf(code), actor, name, role, grantor, next, LINK_MS],
    );
    return { code, lifeMs: LINK_MS };
  }

  /** One statement, so that of two browsers at two replicas only one gets it. */
  async spendLink(code: string): Promise<(Identity & { next: string }) | undefined> {
    const [link] = await this.database.rows<Identity & { next: string }>(
      `DELETE FROM sign_in_links WHERE digest = $1 AND expires_at > now() RETURNING ${IDENTITY}, next`,
      [digestOf(code)],
    );
    return link;
  }
}
