import { Injectable } from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { NextFunction, Request, RequestHandler, Response } from 'express';
import { ipKeyGenerator, rateLimit } from 'express-rate-limit';
import helmet from 'helmet';
import { ApiError } from '../api-error';
import { AccessSettings } from './access-settings';
import { callerOf, signedIn } from './caller';
import { Callers } from './callers';
import { DeclaredRoutes } from './declared-routes';
import { checkHost, checkOrigin, onlyReads } from './request-checks';
import { SessionCookies } from './session-cookies';

const SELF = "'self'";
const NONE = "'none'";

const browserHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      fontSrc: SELF,
      connectSrc: SELF,
      manifestSrc: SELF,
      imgSrc: [SELF, 'blob:'],
      mediaSrc: [SELF, 'blob:'],
      formAction: SELF,
      baseUri: NONE,
      frameAncestors: NONE,
    },
  },
  strictTransportSecurity: { includeSubDomains: false },
  xFrameOptions: { action: 'deny' },
});

const inApi = ({ path }: Request): boolean => /^\/api(\/|$)/i.test(path);

const middleware =
  (work: (request: Request, response: Response) => void | Promise<void>): RequestHandler =>
  async (request, response, next) => {
    await work(request, response);
    next();
  };

/** What every request passes before its body is read: the Host check, who is calling, the rate limit and CSRF. */
@Injectable()
export class FrontDoor {
  constructor(
    private readonly callers: Callers,
    private readonly cookies: SessionCookies,
    private readonly routes: DeclaredRoutes,
    private readonly settings: AccessSettings,
  ) {}

  mount(app: NestExpressApplication): void {
    app.set('trust proxy', (_address: string, hop: number) => hop < this.settings.current.trustedProxies);
    app.use(
      browserHeaders,
      middleware((request, response) => this.identify(request, response)),
      this.rateLimit(),
      (request: Request, response: Response, next: NextFunction) => this.leadVisitor(request, response, next),
      middleware((request) => this.admit(request)),
    );
  }

  private async identify(request: Request, response: Response): Promise<void> {
    if (inApi(request)) response.set('cache-control', 'no-store');
    await this.settings.refresh();
    checkHost(request, this.settings.current);
    // Static files are the same for everyone, and must load while the database is away.
    const caller = inApi(request) && (await this.callers.of(request));
    if (caller) callerOf.set(request, caller);
  }

  /** Each replica counts for itself, so a flood causes no writes to the database. */
  private rateLimit(): RequestHandler {
    return rateLimit({
      windowMs: 60_000,
      limit: (request) => this.settings.current.requestsPerMinute[callerOf.has(request) ? 'signedIn' : 'anonymous'],
      keyGenerator: (request) => callerOf.get(request)?.actor ?? this.anonymousKey(request),
      standardHeaders: 'draft-7',
      legacyHeaders: false,
      handler: (_request, response, next) => {
        const remedy = `Wait ${response.get('retry-after')} seconds, or raise \`access.requestsPerMinute\` in config.yaml.`;
        next(new ApiError(429, 'rate_limited', `There were too many requests. ${remedy}`));
      },
    });
  }

  /** By route too, so that a flood of wrong tokens from a shared address leaves webhooks and health checks alone. */
  private anonymousKey(request: Request): string {
    const route = this.routes.openRouteOf(request) ?? (inApi(request) ? 'closed' : 'static');
    return `${route} ${ipKeyGenerator(request.ip ?? '')}`;
  }

  /**
   * A browser that follows a link into the API, such as a pull request's to its attestation, sends no CSRF token. It
   * signs in on the way if need be, and the refusal's body is the console, which asks again with the token.
   */
  private leadVisitor(request: Request, response: Response, next: NextFunction): void {
    const { accept, authorization } = request.headers;
    const isVisit = request.method === 'GET' && !!accept?.includes('text/html') && !authorization;
    const isClosed = inApi(request) && !this.routes.openRouteOf(request);
    if (!isVisit || !isClosed || callerOf.has(request)) return next();
    if (this.cookies.read(request, 'session')) {
      response.status(401);
      request.url = '/';
    } else if (this.settings.current.oidc) {
      return response.redirect(`/api/auth/sign-in?next=${encodeURIComponent(request.originalUrl)}`);
    }
    next();
  }

  /** Closed unless declared open, so that a stranger's body is never read for a route that would refuse them. */
  private admit(request: Request): void {
    if (onlyReads(request) && (Number(request.get('content-length')) > 0 || request.get('transfer-encoding'))) {
      throw new ApiError(400, 'bad_request', `A ${request.method} request takes no body.`);
    }
    if (this.routes.openRouteOf(request)) return;
    if (!inApi(request)) {
      if (onlyReads(request)) return;
      throw new ApiError(404, 'not_found', 'There is no such route. The API is below /api.');
    }
    const { session } = signedIn(request);
    if (session && !onlyReads(request)) checkOrigin(request, this.settings.current);
  }
}
