import { IDEMPOTENCY_HEADER, idempotencyKeySchema } from '@andon/protocol';
import { parseRequest } from '@andon/run-requests';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Request } from 'express';
import { digestOf } from '../access/bearer-secret';
import { signedIn } from '../access/caller';

/** The digest of the caller and their Idempotency-Key, so that no caller can use or spoil another's. */
export const RequestKey = createParamDecorator((_: unknown, context: ExecutionContext): string | undefined => {
  const request = context.switchToHttp().getRequest<Request>();
  const key = parseRequest(idempotencyKeySchema.optional(), request.get(IDEMPOTENCY_HEADER));
  // The standard writes the key in quotes, and most clients do not.
  return key && digestOf(JSON.stringify([signedIn(request).actor, key.replace(/^"(.+)"$/, '$1')]));
});
