import { InstallationEntity } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { parse } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import { AccessSettings } from './access-settings';
import { hostnameOf } from './request-checks';

type Kind = 'session' | 'sign_in';

@Injectable()
export class SessionCookies {
  constructor(
    private readonly installation: InstallationEntity,
    private readonly settings: AccessSettings,
  ) {}

  read(request: Request, kind: Kind): string | undefined {
    return parse(request.headers.cookie ?? '')[this.cookieOf(request, kind).name];
  }

  set(response: Response, kind: Kind, value: string, lifeMs: number): void {
    const { name, options } = this.cookieOf(response.req, kind);
    response.cookie(name, value, { ...options, maxAge: lifeMs });
  }

  clear(response: Response, kind: Kind): void {
    const { name, options } = this.cookieOf(response.req, kind);
    response.clearCookie(name, options);
  }

  private cookieOf(request: Request, kind: Kind): { name: string; options: CookieOptions } {
    const { publicUrl } = this.settings.current;
    const secure = request.secure || (publicUrl?.protocol === 'https:' && publicUrl.hostname === hostnameOf(request));
    // Lax, because the way back from the identity provider starts on another site.
    const options = { httpOnly: true, sameSite: 'lax', secure, path: '/' } as const;
    // Cookies ignore ports, so installations on one machine need different names.
    return { name: `${secure ? '__Host-' : ''}andon_${this.installation.id}_${kind}`, options };
  }
}
