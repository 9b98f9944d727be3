import { Recorder } from '@andon/run-requests';
import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { digestOf, newSecret } from './bearer-secret';
import type { Identity } from './caller';
import { IDENTITY, SESSIONS_STREAM } from './sessions';

const LINK_MS = 10 * 60_000;

/** Links that lead to a session. The database's clock ends them, so replicas agree. */
@Injectable()
export class SignInLinks {
  constructor(
    private readonly database: Database,
    private readonly recorder: Recorder,
  ) {}

  async create({ actor, name, role, grantor }: Identity, next: string): Promise<{ code: string; lifeMs: number }> {
    await this.recorder.record({ stream: SESSIONS_STREAM, type: 'link.created', actor, data: { role } });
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
  async spend(code: string): Promise<(Identity & { next: string }) | undefined> {
    const [link] = await this.database.rows<Identity & { next: string }>(
      `DELETE FROM sign_in_links WHERE digest = $1 AND expires_at > now() RETURNING ${IDENTITY}, next`,
      [digestOf(code)],
    );
    return link;
  }
}
