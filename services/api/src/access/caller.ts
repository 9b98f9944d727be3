import type { Identity } from '@andon/store';
import type { Request } from 'express';
import { ApiError } from '../http/api-error';

/** A browser sends a cookie to every port of a host, so a session also needs what only the console's origin keeps. */
export interface SessionSecrets {
  cookie: string;
  csrfToken: string;
}

export interface Session extends SessionSecrets {
  id: string;
  /** Since the provider last confirmed the role. Null for a session from a link. */
  checkedAgoMs: number | null;
}

export interface Caller extends Identity {
  expiresAt: Date | null;
  /** Absent for a bearer token. */
  session?: Session;
}

export const callerOf = new WeakMap<Request, Caller>();

export const unauthorized = (): ApiError =>
  new ApiError(
    401,
    'unauthorized',
    'Sign in, or send a token that is valid. `andon token --help` says how to get one.',
  );

export function signedIn(request: Request): Caller {
  const caller = callerOf.get(request);
  if (!caller) throw unauthorized();
  return caller;
}
