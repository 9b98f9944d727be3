import { proxyAgentFor } from '@andon/egress/outgoing';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream/promises';

export interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  /** The longest that the connection may stay silent. */
  timeoutMs: number;
  /** Where the proxy variables are read. Without it the request goes straight to the URL. */
  env?: NodeJS.ProcessEnv;
}

/** One request. `fetch` would add a tenth of a second to every command, and refuses some ports. */
export async function send(url: URL, { method, headers, body, timeoutMs, env }: HttpRequest): Promise<IncomingMessage> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const agent = (env && (await proxyAgentFor(url, env))) ?? false;
  const outgoing = request(url, { method, headers, timeout: timeoutMs, agent });
  outgoing.on('timeout', () => outgoing.destroy(new Error(`no answer in ${Math.round(timeoutMs / 1000)} seconds`)));
  const answered = once(outgoing, 'response') as Promise<[IncomingMessage]>;
  // A server may refuse an upload before it has all of it, and its answer says more than the broken pipe.
  const [response] = await Promise.race([answered, pipeline(body ?? [], outgoing).then(() => answered)]);
  return response;
}
