import type { SessionView } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import {
  SessionRepository,
  SignInLinkRepository,
  type EndedSession,
  type GrantFilter,
  type Identity,
  type SessionSummary,
} from '@andon/store';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../http/api-error';
import { digestOf, randomSecret } from './bearer-secret';
import type { Caller, SessionSecrets } from './caller';
import { sealTokens, type ProviderTokens } from './provider-tokens';

export const LINK_MS = 10 * 60_000;

export const API_ACTOR = 'service:api';

export type EndReason =
  'signed_out' | 'ended_by_admin' | 'settings_changed' | 'no_role' | 'provider_refused' | 'role_unconfirmed';

interface Ending {
  by: string;
  reason: EndReason;
}

const viewOf = ({ id, actor, name, role, ...session }: SessionSummary): SessionView => ({
  id,
  actor,
  name,
  role,
  method: session.providerTokens ? 'oidc' : 'link',
  startedAt: session.startedAt.toISOString(),
  expiresAt: session.expiresAt.toISOString(),
});

const digestOfBoth = ({ cookie, csrfToken }: SessionSecrets): string => digestOf(`${cookie} ${csrfToken}`);

/**
 * Who is signed in, and the links that sign someone in. A session ends at once, even while the engine is away, and its
 * row stays until the log has the event.
 */
@Injectable()
export class Sessions {
  constructor(
    private readonly links: SignInLinkRepository,
    private readonly recorder: Recorder,
    private readonly repository: SessionRepository,
  ) {}

  /** The event comes first, so that no session exists without one. `tokens` are absent for a link. */
  async start(identity: Identity, lifeMs: number, tokens?: ProviderTokens): Promise<SessionSecrets> {
    const { actor, name, role, grantor } = identity;
    const id = randomSecret().slice(0, 12);
    const data = { id, role, method: tokens ? 'oidc' : 'link' };
    await this.recorder.record({ type: 'session.started', actor, data });
    const secrets = { cookie: randomSecret(), csrfToken: randomSecret() };
    const providerTokens = tokens ? sealTokens(secrets, tokens) : null;
    await this.repository.add(
      { id, digest: digestOfBoth(secrets), actor, name, role, grantor, providerTokens },
      lifeMs,
    );
    return secrets;
  }

  recordRefusal(actor: string, reason: string): Promise<void> {
    return this.recorder.record({ type: 'session.refused', actor, data: { reason } });
  }

  async find(secrets: SessionSecrets): Promise<Caller | undefined> {
    const found = await this.repository.findLive(digestOfBoth(secrets));
    if (!found) return undefined;
    const { id, actor, name, role, grantor, expiresAt } = found;
    const checkedAgoMs = found.providerTokens ? found.checkedAgoMs : null;
    return { actor, name, role, grantor, expiresAt, session: { ...secrets, id, checkedAgoMs } };
  }

  async list(actor?: string): Promise<SessionView[]> {
    return (await this.repository.listLive(actor)).map(viewOf);
  }

  /** Gives the link's code. */
  async createLink({ actor, name, role, grantor }: Identity, next: string): Promise<string> {
    await this.recorder.record({ type: 'link.created', actor, data: { role } });
    const code = randomSecret();
    await this.links.add({ digest: digestOf(code), actor, name, role, grantor, next }, LINK_MS);
    return code;
  }

  spendLink(code: string): Promise<(Identity & { next: string }) | undefined> {
    return this.links.spend(digestOf(code));
  }

  /** With the links that would start another. */
  async endAll(filter: GrantFilter, ending: Ending): Promise<SessionView[]> {
    await this.links.deleteAll(filter);
    return this.end(filter, ending);
  }

  endOne(id: string, ending: Ending): Promise<SessionView[]> {
    return this.end({ id }, ending);
  }

  async recordEnded(): Promise<void> {
    await this.record(await this.repository.lockEnded());
  }

  /** Throws when a person asked and the log does not have it yet. */
  private async end(filter: GrantFilter | { id: string }, ending: Ending): Promise<SessionView[]> {
    const rows = await this.repository.end(filter, ending.by, ending.reason);
    const recorded = await this.record(rows.map((row) => ({ ...row, ...ending })));
    if (recorded || ending.by === API_ACTOR) return rows.map(viewOf);
    const message = 'The session has ended. The engine is away, and will record that when it is back.';
    throw new ApiError(503, 'engine_unreachable', message);
  }

  private async record(ended: EndedSession[]): Promise<boolean> {
    for (const { id, actor, by, reason } of ended) {
      const data = { id, of: actor, reason };
      try {
        await this.recorder.record({ type: 'session.ended', actor: by, data });
      } catch {
        await this.repository.unlockEnded(ended.map((each) => each.id));
        return false;
      }
      await this.repository.delete(id);
    }
    return true;
  }
}
