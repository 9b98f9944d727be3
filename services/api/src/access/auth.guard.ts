import { roleCovers, type AccessRole } from '@andon/protocol';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import { ApiError } from '../http/api-error';
import { ROUTE, type RouteSpec } from '../http/route';
import { Authenticator } from './authenticator';
import { callerOf, signedIn } from './caller';
import { isReadOnly } from './request-checks';
import { RoleChecks, type Purpose } from './role-checks';

/** A viewer's only changes are to sign out and to make a link, which must work while the provider is away. */
const PURPOSE_OF_CHANGE: Record<AccessRole, Purpose | undefined> = {
  viewer: undefined,
  operator: 'change',
  admin: 'grant',
};

/** Holds each caller to the route's tier. `IdentifyMiddleware` has already found out who is calling. */
@Injectable()
export class AuthGuard implements CanActivate {
  lastRequestAt = Date.now();

  constructor(
    private readonly authenticator: Authenticator,
    private readonly reflector: Reflector,
    private readonly roles: RoleChecks,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { tier } = this.reflector.get<RouteSpec>(ROUTE, context.getHandler());
    if (tier === 'open') return true;
    const request = context.switchToHttp().getRequest<Request>();
    // A body can take as long to arrive as its sender likes.
    const caller = isReadOnly(request) ? signedIn(request) : await this.authenticator.verifyAgain(request);
    const purpose = isReadOnly(request) ? 'read' : PURPOSE_OF_CHANGE[tier];
    const role = purpose ? await this.roles.roleFor(caller, purpose) : caller.role;
    callerOf.set(request, { ...caller, role });
    if (!roleCovers(role, tier)) {
      throw new ApiError(
        403,
        'forbidden',
        `This needs the role ${tier}, and ${caller.actor} is ${role}. Ask an admin.`,
      );
    }
    this.lastRequestAt = Date.now();
    return true;
  }
}
