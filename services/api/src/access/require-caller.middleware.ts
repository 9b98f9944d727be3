import { badRequest } from '@andon/run-requests';
import { Injectable, type NestMiddleware } from '@nestjs/common';
import type { NextFunction, Request, Response } from 'express';
import { ApiError } from '../http/api-error';
import { AccessSettings } from './access-settings';
import { callerOf, signedIn } from './caller';
import { DeclaredRoutes } from './declared-routes';
import { checkOrigin, isApiPath, isReadOnly } from './request-checks';
import { SessionCookies } from './session-cookies';

/** Refuses strangers and cross-site requests before their bodies are read. A route is closed unless declared open. */
@Injectable()
export class RequireCallerMiddleware implements NestMiddleware {
  constructor(
    private readonly cookies: SessionCookies,
    private readonly routes: DeclaredRoutes,
    private readonly settings: AccessSettings,
  ) {}

  /**
   * A browser that follows a link into the API, such as a pull request's to its attestation, sends no CSRF token. It
   * signs in on the way if need be, and the refusal's body is the console, which asks again with the token.
   */
  use(request: Request, response: Response, next: NextFunction): void {
    if (this.isAnonymousVisit(request)) {
      if (this.cookies.read(request, 'session')) {
        response.status(401);
        request.url = '/';
      } else if (this.settings.current.oidc) {
        return response.redirect(`/api/auth/sign-in?next=${encodeURIComponent(request.originalUrl)}`);
      }
    }
    this.check(request);
    next();
  }

  private isAnonymousVisit(request: Request): boolean {
    const { accept, authorization } = request.headers;
    const isVisit = request.method === 'GET' && !!accept?.includes('text/html') && !authorization;
    return isVisit && isApiPath(request) && !this.routes.openRouteOf(request) && !callerOf.has(request);
  }

  private check(request: Request): void {
    if (isReadOnly(request) && (Number(request.get('content-length')) > 0 || request.get('transfer-encoding'))) {
      throw badRequest(`A ${request.method} request takes no body.`);
    }
    if (this.routes.openRouteOf(request)) return;
    if (!isApiPath(request)) {
      if (isReadOnly(request)) return;
      throw new ApiError(404, 'not_found', 'There is no such route. The API is below /api.');
    }
    const { session } = signedIn(request);
    if (session && !isReadOnly(request)) checkOrigin(request, this.settings.current);
  }
}
