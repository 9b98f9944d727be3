import { log, type Fault } from '@andon/bus';
import { asRefusal } from '@andon/run-requests';
import { Catch, type RpcExceptionFilter } from '@nestjs/common';
import { throwError, type Observable } from 'rxjs';

function faultOf(thrown: Error): Fault {
  const refusal = asRefusal(thrown);
  if (!refusal || refusal.kind === 'disk_full') log.error({ err: thrown }, 'A request failed');
  if (!refusal) return { message: 'a fault of its own' };
  return { message: refusal.message, refusal: { kind: refusal.kind, code: refusal.code } };
}

/** Carries a refusal to the API, which gives it to whoever asked. */
@Catch()
export class RefusalFilter implements RpcExceptionFilter<Error> {
  catch(thrown: Error): Observable<never> {
    return throwError(() => faultOf(thrown));
  }
}
