import { roleCovers, type AccessRole } from '@andon/protocol';
import { Recorder } from '@andon/run-requests';
import { SessionRepository, type RoleCheck } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../http/api-error';
import { AccessSettings } from './access-settings';
import { unauthorized, type Caller, type Session } from './caller';
import { roleOf } from './claims';
import { logProviderFailure, Oidc } from './oidc';
import { sealTokens, unsealTokens, type ProviderTokens } from './provider-tokens';
import { API_ACTOR, Sessions, type EndReason } from './sessions';

/** A role is checked again once it is this old, and no longer trusted once it is that old. */
const FRESH_MS = 2 * 60_000;
const TRUSTED_MS = 5 * 60_000;
/** Readers ask a provider that gives no answer only this often. */
const RETRY_MS = 15_000;
const POLL_MS = 50;

/** A `grant` is an admin's change, and a `change` is an operator's. */
export type Purpose = 'read' | 'change' | 'grant';

/** Keeps a session's role as the identity provider has it. */
@Injectable()
export class RoleChecks {
  constructor(
    private readonly oidc: Oidc,
    private readonly recorder: Recorder,
    private readonly repository: SessionRepository,
    private readonly sessions: Sessions,
    private readonly settings: AccessSettings,
  ) {}

  /** Throws when the session has ended, or when the role is too old for the purpose and cannot be confirmed. */
  async roleFor(caller: Caller, purpose: Purpose): Promise<string> {
    const { session } = caller;
    if (!session || session.checkedAgoMs === null) return caller.role;
    const [fresh, trusted] = [session.checkedAgoMs < FRESH_MS, session.checkedAgoMs < TRUSTED_MS];
    if (purpose === 'read' && fresh) return caller.role;

    const { role, tokens, confirmed, uncheckable } = await this.check(caller.actor, session, {
      withinMs: purpose === 'read' ? RETRY_MS : 0,
      wait: purpose !== 'read' || !trusted,
    });
    if (confirmed || (trusted && (purpose !== 'grant' || !roleCovers(role, 'admin')))) return role;
    if (!uncheckable) {
      const message =
        "The identity provider does not answer, so your role cannot be confirmed. The API's log has the cause.";
      throw new ApiError(503, 'provider_unreachable', message);
    }
    if (!trusted) return this.end(session, 'role_unconfirmed');
    if (fresh && unsealTokens(session, tokens).confirming) return role;
    const message = 'Confirm your role with the identity provider, and then repeat this within two minutes.';
    throw new ApiError(403, 'confirm_role', message);
  }

  /**
   * The result of a check that began at most `withinMs` ago. One replica asks at a time, because a provider that sees a
   * refresh token twice takes it for stolen.
   */
  private async check(
    actor: string,
    session: Session,
    options: { withinMs: number; wait: boolean },
  ): Promise<RoleCheck> {
    const since = await this.repository.timeAgo(options.withinMs);
    for (;;) {
      const taken = await this.repository.beginRoleCheck(session.id, since);
      if (taken) await this.askProvider(actor, session, taken).finally(() => this.repository.endRoleCheck(session.id));
      const check = await this.repository.roleCheckSince(session.id, since);
      if (!check) throw unauthorized();
      if (taken || check.confirmed || !check.underWay || !options.wait) return check;
      await sleep(POLL_MS);
    }
  }

  private async askProvider(actor: string, session: Session, held: Pick<RoleCheck, 'role' | 'tokens'>): Promise<void> {
    const { oidc } = this.settings.current;
    if (!oidc) throw unauthorized();
    const keep = (renewed: ProviderTokens): Promise<void> =>
      this.repository.update(session.id, { providerTokens: sealTokens(session, renewed) });
    const answer = await this.oidc
      .askAgain(oidc, unsealTokens(session, held.tokens), keep)
      .catch((error: Error) => logProviderFailure('A check of a role', error));
    if (answer === 'refused') return this.end(session, 'provider_refused');
    if (typeof answer !== 'object')
      return this.repository.update(session.id, { uncheckable: answer === 'uncheckable' });

    const role = roleOf(answer, oidc);
    if (!role) return this.end(session, 'no_role');
    await this.repository.confirmRole(session.id, await this.recordChange(actor, session, held.role, role));
  }

  /** While the engine is away a role can only fall, since the log would lack a rise. */
  private async recordChange(actor: string, { id }: Session, from: string, role: AccessRole): Promise<string> {
    if (role === from) return role;
    const event = { type: 'session.role_changed', actor, data: { id, from, role } } as const;
    return this.recorder.record(event).then(
      () => role,
      () => (roleCovers(from, role) ? role : from),
    );
  }

  private async end({ id }: Session, reason: EndReason): Promise<never> {
    await this.sessions.endOne(id, { by: API_ACTOR, reason });
    if (reason === 'no_role') throw unauthorized();
    throw new ApiError(401, 'sign_in_again', 'The identity provider no longer confirms this session. Sign in again.');
  }
}
