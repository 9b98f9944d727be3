import { roleCovers } from '@andon/protocol';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { signedIn } from './access/caller';
import { ApiError } from './api-error';
import { ROUTE, type RouteSpec } from './route';

/** Holds each caller to the route's tier. The front door has already found out who is calling. */
@Injectable()
export class TokenGuard implements CanActivate {
  lastRequestAt = Date.now();

  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const { tier } = this.reflector.get<RouteSpec>(ROUTE, context.getHandler());
    if (tier === 'open') return true;
    const { actor, role } = signedIn(context.switchToHttp().getRequest());
    if (!roleCovers(role, tier)) {
      throw new ApiError(403, 'forbidden', `This needs the role ${tier}, and ${actor} is ${role}. Ask an admin.`);
    }
    this.lastRequestAt = Date.now();
    return true;
  }
}
