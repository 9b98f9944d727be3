import { RemoteError, type Bus } from '@andon/bus';
import { subjects } from '@andon/protocol';
import type { SupportService } from '@andon/run';
import { RequestRefusal, type RefusalKind } from '@andon/run-requests';
import { TimeoutError } from '@nats-io/transport-node';
import { ApiError } from './http/api-error';

/** Any answer may have to wait until a large backlog is signed. */
const SIGNER_TIMEOUT_MS = 15 * 60_000;

function errorOf(service: SupportService, error: unknown): Error {
  if (error instanceof RemoteError) {
    const { message, refusal } = error.fault;
    if (refusal) return new RequestRefusal(refusal.kind as RefusalKind, refusal.code, message);
    return new ApiError(500, 'internal', `Andon met a fault of its own. The ${service} service's log has the cause.`);
  }
  const [code, what] =
    error instanceof TimeoutError ? ['timeout', 'did not answer in time'] : ['unreachable', 'cannot be reached'];
  const remedy = `\`andon status\` shows whether it runs, and \`andon service ${service}\` starts one.`;
  return new RequestRefusal('unavailable', `${service}_${code}`, `The ${service} service ${what}. ${remedy}`);
}

/** Asks intake, the scorer or the signer. Its refusal is thrown here, and any other error names the service. */
export function askService<Answer>(
  bus: Bus,
  service: SupportService,
  name: string,
  message: unknown = {},
  timeoutMs?: number,
): Promise<Answer> {
  return bus.askAndProbe<Answer>(subjects.request(service, name), message, timeoutMs).catch((error: unknown) => {
    throw errorOf(service, error);
  });
}

type SignerRequest = 'key' | 'checkpoint' | 'status' | 'export' | 'suspect' | 'attest' | 'restart';

export const askSigner = <Answer>(bus: Bus, request: SignerRequest, message?: object): Promise<Answer> =>
  askService(bus, 'signer', request, message, SIGNER_TIMEOUT_MS);
