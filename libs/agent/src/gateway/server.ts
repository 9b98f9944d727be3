import { type LocalServer, serveLocally } from '@andon/egress/local-server';
import { getStreamAsBuffer } from 'get-stream';
import type { IncomingHttpHeaders } from 'node:http';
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

export function serveGateway(
  answer: (request: GatewayRequest) => Promise<GatewayResponse>,
  socket?: string,
): Promise<LocalServer> {
  const options = { socket, maxConnections: MAX_CONNECTIONS };
  return serveLocally(async (request, response) => {
    const { method = '', url = '', headers } = request;
    const body = parseJson((await getStreamAsBuffer(request, { maxBuffer: MAX_REQUEST_BYTES })).toString());
    const given = await answer({ method, path: url.split('?')[0] ?? '', headers, body });
    response.writeHead(given.status, { ...given.headers, 'content-type': given.type }).end(given.body);
  }, options);
}
