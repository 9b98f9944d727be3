import type { SessionView } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { SessionRepository, SignInLinkRepository, type Identity, type SessionSummary } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { digestOf, randomSecret } from './bearer-secret';
import type { Caller, SessionSecrets } from './caller';
import { sealTokens, type ProviderTokens } from './provider-tokens';

export const LINK_MS = 10 * 60_000;

export const sessionViewOf = ({ id, actor, name, role, ...session }: SessionSummary): SessionView => ({
  id,
  actor,
  name,
  role,
  method: session.providerTokens ? 'oidc' : 'link',
  startedAt: session.startedAt.toISOString(),
  expiresAt: session.expiresAt.toISOString(),
});

const digestOfBoth = ({ cookie, csrfToken }: SessionSecrets): string => digestOf(`${cookie} ${csrfToken}`);

/** Who is signed in, and the links that sign someone in. */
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
    return (await this.repository.listLive(actor)).map(sessionViewOf);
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
}
