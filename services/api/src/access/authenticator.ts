import { CSRF_HEADER } from '@andon/protocol';
import { SERVICE_OPTIONS } from '@andon/service';
import { ApiTokenRepository, type Identity } from '@andon/store';
import { Inject, Injectable } from '@nestjs/common';
import type { Request } from 'express';
import type { ApiOptions } from '../options';
import { digestOf, sameSecret } from './bearer-secret';
import { unauthorized, type Caller } from './caller';
import { SessionCookies } from './session-cookies';
import { SessionSweeper } from './session-sweeper';
import { Sessions } from './sessions';
import { Tokens } from './tokens';

/** Finds out who is calling. Nothing is cached, so a revocation holds at once on every replica. */
@Injectable()
export class Authenticator {
  private readonly local: Caller;

  constructor(
    @Inject(SERVICE_OPTIONS) private readonly options: ApiOptions,
    private readonly cookies: SessionCookies,
    private readonly sessions: Sessions,
    private readonly sweeper: SessionSweeper,
    private readonly tokenRepository: ApiTokenRepository,
    private readonly tokens: Tokens,
  ) {
    const grantor = digestOf(options.token);
    this.local = { actor: 'user:local', name: 'Local admin', role: 'admin', grantor, expiresAt: null };
  }

  async identify(request: Request): Promise<Caller | undefined> {
    const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (token) return sameSecret(token, this.options.token) ? this.local : this.tokens.holderOf(token);

    const [cookie, csrfToken] = [this.cookies.read(request, 'session'), request.get(CSRF_HEADER)];
    if (!cookie || !csrfToken) return undefined;
    await this.sweeper.settle();
    const caller = await this.sessions.find({ cookie, csrfToken });
    if (!caller || (await this.stillGranted(caller))) return caller;
    // It began at a replica whose settings differ. Refused once, it must not work later.
    await this.sweeper.sweep();
    return undefined;
  }

  /** For a request that was let in a while ago. */
  async verifyAgain(request: Request): Promise<Caller> {
    const caller = await this.identify(request);
    if (!caller) throw unauthorized();
    return caller;
  }

  async stillGranted({ grantor }: Identity): Promise<boolean> {
    return this.sweeper.grantors.includes(grantor) || this.tokenRepository.isActive(grantor);
  }
}
