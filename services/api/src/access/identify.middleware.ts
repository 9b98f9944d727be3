import { Injectable, type NestMiddleware } from '@nestjs/common';
import type { NextFunction, Request, Response } from 'express';
import { AccessSettings } from './access-settings';
import { Authenticator } from './authenticator';
import { callerOf } from './caller';
import { checkHost, isApiPath } from './request-checks';

/** Checks the Host header, and finds out who is calling. */
@Injectable()
export class IdentifyMiddleware implements NestMiddleware {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly settings: AccessSettings,
  ) {}

  async use(request: Request, response: Response, next: NextFunction): Promise<void> {
    if (isApiPath(request)) response.set('cache-control', 'no-store');
    await this.settings.refresh();
    checkHost(request, this.settings.current);
    // Static files are the same for everyone, and must load while the database is away.
    const caller = isApiPath(request) && (await this.authenticator.identify(request));
    if (caller) callerOf.set(request, caller);
    next();
  }
}
