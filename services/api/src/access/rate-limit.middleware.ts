import { Injectable, type NestMiddleware } from '@nestjs/common';
import type { Request } from 'express';
import { ipKeyGenerator, rateLimit } from 'express-rate-limit';
import { ApiError } from '../http/api-error';
import { AccessSettings } from './access-settings';
import { callerOf } from './caller';
import { DeclaredRoutes } from './declared-routes';
import { isApiPath } from './request-checks';

/** Each replica counts for itself, so a flood causes no writes to the database. */
@Injectable()
export class RateLimitMiddleware implements NestMiddleware {
  readonly use = rateLimit({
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

  constructor(
    private readonly routes: DeclaredRoutes,
    private readonly settings: AccessSettings,
  ) {}

  /** By route too, so that a flood of wrong tokens from a shared address leaves webhooks and health checks alone. */
  private anonymousKey(request: Request): string {
    const route = this.routes.openRouteOf(request) ?? (isApiPath(request) ? 'closed' : 'static');
    return `${route} ${ipKeyGenerator(request.ip ?? '')}`;
  }
}
