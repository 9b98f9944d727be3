import type { SessionView } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { SessionRepository, SignInLinkRepository, type EndedSession, type GrantFilter } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../http/api-error';
import { sessionViewOf } from './sessions';

export const API_ACTOR = 'service:api';

export type EndReason =
  'signed_out' | 'ended_by_admin' | 'settings_changed' | 'no_role' | 'provider_refused' | 'role_unconfirmed';

interface Ending {
  by: string;
  reason: EndReason;
}

/** A session ends at once, even while the engine is away. Its row stays until the log has the event. */
@Injectable()
export class SessionEndings {
  constructor(
    private readonly links: SignInLinkRepository,
    private readonly recorder: Recorder,
    private readonly sessions: SessionRepository,
  ) {}

  /** With the links that would start another. */
  async endAll(filter: GrantFilter, ending: Ending): Promise<SessionView[]> {
    await this.links.deleteAll(filter);
    return this.end(filter, ending);
  }

  endOne(id: string, ending: Ending): Promise<SessionView[]> {
    return this.end({ id }, ending);
  }

  async recordLeftovers(): Promise<void> {
    await this.record(await this.sessions.lockEnded());
  }

  /** Throws when a person asked and the log does not have it yet. */
  private async end(filter: GrantFilter | { id: string }, ending: Ending): Promise<SessionView[]> {
    const rows = await this.sessions.end(filter, ending.by, ending.reason);
    const recorded = await this.record(rows.map((row) => ({ ...row, ...ending })));
    if (recorded || ending.by === API_ACTOR) return rows.map(sessionViewOf);
    const message = 'The session has ended. The engine is away, and will record that when it is back.';
    throw new ApiError(503, 'engine_unreachable', message);
  }

  private async record(ended: EndedSession[]): Promise<boolean> {
    for (const { id, actor, by, reason } of ended) {
      const data = { id, of: actor, reason };
      try {
        await this.recorder.record({ type: 'session.ended', actor: by, data });
      } catch {
        await this.sessions.unlockEnded(ended.map((each) => each.id));
        return false;
      }
      await this.sessions.delete(id);
    }
    return true;
  }
}
