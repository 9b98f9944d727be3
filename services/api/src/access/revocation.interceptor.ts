import { Injectable, type CallHandler, type ExecutionContext, type NestInterceptor } from '@nestjs/common';
import type { Request, Response } from 'express';
import { finished } from 'node:stream';
import { mergeMap, type Observable } from 'rxjs';
import { Authenticator } from './authenticator';
import { callerOf } from './caller';

const POLL_MS = 2000;

/** Keeps a long request from outliving its session or token. */
@Injectable()
export class RevocationInterceptor implements NestInterceptor {
  constructor(private readonly authenticator: Authenticator) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const request = context.switchToHttp().getRequest<Request>();
    if (!callerOf.has(request)) return next.handle();
    this.watchTransfer(request, context.switchToHttp().getResponse());
    if (request.query.waitMs === undefined) return next.handle();
    // A request that waits is answered with what happened after it was let in.
    return next.handle().pipe(mergeMap((reply) => this.authenticator.verifyAgain(request).then(() => reply)));
  }

  private watchTransfer(request: Request, response: Response): void {
    const check = async (): Promise<void> => {
      const transferring = response.headersSent || !request.complete;
      if (transferring && !(await this.authenticator.identify(request))) response.destroy();
    };
    // A database that is away fails the transfer by itself.
    const timer = setInterval(() => void check().catch(() => undefined), POLL_MS);
    finished(response, () => clearInterval(timer));
  }
}
