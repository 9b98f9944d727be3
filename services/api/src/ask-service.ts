import { RemoteError, type Bus } from '@andon/bus';
import { subjects } from '@andon/protocol';
import type { SupportService } from '@andon/run';
import { RequestRefusal, type RefusalKind } from '@andon/run-requests';
import { TimeoutError } from '@nats-io/transport-node';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from './api-error';

const PING_MS = 5000;

/** Rejects once no replica is left, so that a long request does not wait on for a service that has died. */
async function untilGone(bus: Bus, service: SupportService, signal: AbortSignal): Promise<never> {
  for (;;) {
    await sleep(PING_MS, undefined, { signal });
    await bus.ask(subjects.request(service, 'ping'), {}, 6 * PING_MS);
  }
}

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
export async function askService<Answer>(
  bus: Bus,
  service: SupportService,
  name: string,
  message: unknown = {},
  timeoutMs?: number,
): Promise<Answer> {
  const done = new AbortController();
  try {
    const answer = bus.ask<Answer>(subjects.request(service, name), message, timeoutMs);
    return await Promise.race([answer, untilGone(bus, service, done.signal)]);
  } catch (error) {
    throw errorOf(service, error);
  } finally {
    done.abort();
  }
}
