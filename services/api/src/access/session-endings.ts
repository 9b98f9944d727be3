import type { SessionView } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api-error';
import { FROM_TOKEN, LIVE, SESSION_VIEW, SESSIONS_STREAM, sessionViewOf, type SessionRow } from './sessions';

export const API_ACTOR = 'service:api';

export type EndReason =
  'signed_out' | 'ended_by_admin' | 'settings_changed' | 'no_role' | 'provider_refused' | 'role_unconfirmed';

interface Ending {
  by: string;
  reason: EndReason;
}

type Ended = Ending & { id: string; actor: string };

/** Keeps other replicas from doing the same work on a session, unless this one dies. */
export const TAKE_SESSION = "busy_until = now() + interval '1 minute'";
export const RELEASE_SESSION = "busy_until = '-infinity'";

/** A session ends at once, even while the engine is away. Its row stays until the log has the event. */
@Injectable()
export class SessionEndings {
  constructor(
    private readonly database: Database,
    private readonly recorder: Recorder,
  ) {}

  endOne(id: string, ending: Ending): Promise<SessionView[]> {
    return this.end('id = $1', id, ending);
  }

  /** With the links that would start another. */
  async endAllOf(actor: string, ending: Ending): Promise<SessionView[]> {
    return this.endWithLinks('lower(actor) = lower($1)', actor, ending);
  }

  /** Ends what the installation's token or the provider's settings let in, unless it is among `grantors`. */
  async endAllBut(grantors: string[]): Promise<void> {
    const condition = `NOT ${FROM_TOKEN} AND grantor <> ALL ($1)`;
    await this.endWithLinks(condition, grantors, { by: API_ACTOR, reason: 'settings_changed' });
  }

  async recordLeftovers(): Promise<void> {
    const rows = await this.database.rows<Ended>(
      `UPDATE sessions SET ${TAKE_SESSION} WHERE ended_by IS NOT NULL AND busy_until < now()
       RETURNING id, actor, ended_by AS by, end_reason AS reason`,
    );
    await this.record(rows);
  }

  private async endWithLinks(condition: string, value: unknown, ending: Ending): Promise<SessionView[]> {
    await this.database.rows(`DELETE FROM sign_in_links WHERE ${condition}`, [value]);
    return this.end(condition, value, ending);
  }

  /** Throws when a person asked and the log does not have it yet. */
  private async end(condition: string, value: unknown, ending: Ending): Promise<SessionView[]> {
    const rows = await this.database.rows<SessionRow>(
      `UPDATE sessions SET ended_by = $2, end_reason = $3, ${TAKE_SESSION} WHERE ${condition} AND ${LIVE}
       RETURNING ${SESSION_VIEW}`,
      [value, ending.by, ending.reason],
    );
    const recorded = await this.record(rows.map((row) => ({ ...row, ...ending })));
    if (recorded || ending.by === API_ACTOR) return rows.map(sessionViewOf);
    const message = 'The session has ended. The engine is away, and will record that when it is back.';
    throw new ApiError(503, 'engine_unreachable', message);
  }

  private async record(ended: Ended[]): Promise<boolean> {
    for (const { id, actor, by, reason } of ended) {
      const data = { id, of: actor, reason };
      try {
        await this.recorder.record({ stream: SESSIONS_STREAM, type: 'session.ended', actor: by, data });
      } catch {
        const ids = ended.map((each) => each.id);
        await this.database.rows(`UPDATE sessions SET ${RELEASE_SESSION} WHERE id = ANY ($1)`, [ids]);
        return false;
      }
      await this.database.rows('DELETE FROM sessions WHERE id = $1', [id]);
    }
    return true;
  }
}
