import { log, type Fault } from '@andon/bus';
import { RequestRefusal } from '@andon/run-requests';
import { MissingArtifactError, PurgedArtifactError } from '@andon/store';
import { Catch, type RpcExceptionFilter } from '@nestjs/common';
import { throwError, type Observable } from 'rxjs';

function faultOf(thrown: Error): Fault {
  const { message } = thrown;
  if (thrown instanceof RequestRefusal) return { message, refusal: { kind: thrown.kind, code: thrown.code } };
  if (thrown instanceof PurgedArtifactError) return { message, refusal: { kind: 'gone', code: 'purged' } };
  if (thrown instanceof MissingArtifactError) return { message, refusal: { kind: 'not_found', code: 'not_found' } };
  log.error({ err: thrown }, 'A request failed');
  return { message: 'a fault of its own' };
}

/** Carries a refusal to the API, which gives it to whoever asked. */
@Catch()
export class RefusalFilter implements RpcExceptionFilter<Error> {
  catch(thrown: Error): Observable<never> {
    return throwError(() => faultOf(thrown));
  }
}
