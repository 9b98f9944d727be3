import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { type LocalServer, serveLocally } from '../cli/local-server';
import { parseJson, type Json } from '../json';

export interface GatewayRequest {
  method: string;
  /** Without its query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: Json | undefined;
}

export interface GatewayResponse {
  status: number;
  type: string;
  headers?: Record<string, string>;
  body: string;
}

const MAX_REQUEST_BYTES = 64 * 1024 * 1024;
/** Each holds its request in memory until the calls before it are done. */
const MAX_CONNECTIONS = 32;

export const json = (status: number, value: object): GatewayResponse => ({
  status,
  type: 'application/json',
  body: JSON.stringify(value),
});

export const errorResponse = (status: number, message: string): GatewayResponse =>
  json(status, { type: 'error', error: { type: 'invalid_request_error', message } });

async function bodyOf(request: IncomingMessage): Promise<Json | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > MAX_REQUEST_BYTES) throw new Error('The request is too large.');
    chunks.push(chunk);
  }
  return parseJson(Buffer.concat(chunks).toString());
}

export function serveGateway(
  answer: (request: GatewayRequest) => Promise<GatewayResponse>,
  socket?: string,
): Promise<LocalServer> {
  const options = { socket, maxConnections: MAX_CONNECTIONS };
  return serveLocally(async (request, response) => {
    const { method = '', url = '', headers } = request;
    const given = await answer({ method, path: url.split('?')[0] ?? '', headers, body: await bodyOf(request) });
    response.writeHead(given.status, { ...given.headers, 'content-type': given.type }).end(given.body);
  }, options);
}
