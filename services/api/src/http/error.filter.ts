import { log } from '@andon/bus';
import type { ErrorView } from '@andon/protocol';
import { asRefusal, type RefusalKind } from '@andon/run-requests';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { Response } from 'express';
import { ApiError } from './api-error';

const STATUSES: Record<RefusalKind, number> = {
  invalid: 400,
  not_found: 404,
  conflict: 409,
  gone: 410,
  unusable: 422,
  upstream: 502,
  unavailable: 503,
  disk_full: 507,
};

/** Gives every error the same shape. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  catch(thrown: unknown, host: ArgumentsHost): void {
    const response = host.switchToHttp().getResponse<Response>();
    const { status, code, message } = apiErrorOf(thrown);
    if (status === 500 || status === 507) log.error({ err: thrown }, 'A request failed');
    // A body that has begun can only be cut short, which the client notices.
    if (response.headersSent) return void response.destroy();
    response
      .status(status)
      .type('json')
      .json({ code, message } satisfies ErrorView);
  }
}

function apiErrorOf(thrown: unknown): ApiError {
  if (thrown instanceof ApiError) return thrown;
  if (thrown instanceof HttpException) {
    return new ApiError(thrown.getStatus(), thrown.getStatus() === 404 ? 'not_found' : 'bad_request', thrown.message);
  }
  // As the body parsers throw them.
  const { status, expose, message } = thrown as Error & { status?: number; expose?: boolean };
  if (status === 413) return new ApiError(413, 'too_large', 'The request is too large.');
  if (status && expose) return new ApiError(status, 'bad_request', `The request cannot be read: ${message}.`);
  const refusal = asRefusal(thrown);
  if (refusal) return new ApiError(STATUSES[refusal.kind], refusal.code, refusal.message);
  return new ApiError(500, 'internal', "Andon met a fault of its own. The API service's log has the cause.");
}
