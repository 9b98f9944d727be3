import { Inject, Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { OPTIONS, type ApiOptions } from '../options';
import { AccessSettings } from './access-settings';
import { digestOf, sameSecret } from './bearer-secret';
import type { Caller, Identity } from './caller';
import { grantorOf } from './claims';
import { SessionCookies } from './session-cookies';
import { Sessions } from './sessions';
import { Tokens } from './tokens';

/** Finds out who is calling. Nothing is cached, so a revocation holds at once on every replica. */
@Injectable()
export class Callers {
  private readonly local: Caller;

  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly cookies: SessionCookies,
    private readonly sessions: Sessions,
    private readonly settings: AccessSettings,
    private readonly tokens: Tokens,
  ) {
    const grantor = digestOf(options.token);
    this.local = { actor: 'user:local', name: 'Local admin', role: 'admin', grantor, expiresAt: null };
  }

  async of(request: Request): Promise<Caller | undefined> {
    const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (token) return sameSecret(token, this.options.token) ? this.local : this.tokens.holderOf(token);

    const secret = this.cookies.read(request, 'session');
    const caller = secret ? await this.sessions.find(secret) : undefined;
    return caller && (await this.stillGranted(caller)) ? caller : undefined;
  }

  async stillGranted({ grantor }: Identity): Promise<boolean> {
    const { oidc } = this.settings.current;
    return grantor === this.local.grantor || (oidc && grantor === grantorOf(oidc)) || this.tokens.isActive(grantor);
  }
}
