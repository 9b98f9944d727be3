import type { Bus } from '@andon/bus';
import { subjects } from '@andon/protocol';
import type { SupportService } from '@andon/run';
import { RequestError, TimeoutError } from '@nats-io/transport-node';
import { ApiError } from './api-error';

/** Asks intake, the scorer or the signer. When none answers, the error names the service. */
export async function askService<Answer>(
  bus: Bus,
  service: SupportService,
  name: string,
  message: unknown = {},
  timeoutMs?: number,
): Promise<Answer> {
  try {
    return await bus.ask<Answer>(subjects.request(service, name), message, timeoutMs);
  } catch (error) {
    const remedy = `\`andon status\` shows whether it runs, and \`andon service ${service}\` starts one.`;
    if (error instanceof TimeoutError) {
      throw new ApiError(503, `${service}_timeout`, `The ${service} service did not answer in time. ${remedy}`);
    }
    if (!(error instanceof RequestError)) throw error;
    throw new ApiError(503, `${service}_unreachable`, `The ${service} service cannot be reached. ${remedy}`);
  }
}
