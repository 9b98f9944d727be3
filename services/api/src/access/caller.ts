import type { Request } from 'express';
import { ApiError } from '../api-error';

export interface Identity {
  /** As events name them. */
  actor: string;
  name: string;
  /** As stored. Only the three known roles pass the guard. */
  role: string;
  /** The digest of what let them in: a token, or the provider's settings. A session ends with it. */
  grantor: string;
}

export interface Caller extends Identity {
  expiresAt: Date | null;
  /** Absent for a bearer token. */
  session?: { secret: string; csrfToken: string };
}

export const callerOf = new WeakMap<Request, Caller>();

export function signedIn(request: Request): Caller {
  const caller = callerOf.get(request);
  if (caller) return caller;
  const message = 'Sign in, or send a token that is valid. `andon token --help` says how to get one.';
  throw new ApiError(401, 'unauthorized', message);
}
