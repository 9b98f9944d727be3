import { Inject, Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import { createHash, timingSafeEqual } from 'node:crypto';
import { ApiError } from './api-error';
import { OPTIONS, type ApiOptions } from './options';
import { ROUTE, type RouteSpec } from './route';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

@Injectable()
export class TokenGuard implements CanActivate {
  lastRequestAt = Date.now();

  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly reflector: Reflector,
  ) {}

  canActivate(context: ExecutionContext): boolean {
    if (this.reflector.get<RouteSpec>(ROUTE, context.getHandler()).tier === 'open') return true;
    const given = /^Bearer (.+)$/i.exec(context.switchToHttp().getRequest<Request>().headers.authorization ?? '')?.[1];
    if (!given || !timingSafeEqual(digest(given), digest(this.options.token))) {
      throw new ApiError(401, 'unauthorized', 'The token is missing or wrong. `andon status --json` shows it.');
    }
    this.lastRequestAt = Date.now();
    return true;
  }
}
