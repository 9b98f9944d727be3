import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseJson, type Json } from './wire-format';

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

export interface Gateway {
  /** Unset on a socket. */
  port?: number;
  close(): Promise<void>;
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

/** Listens on a socket file, or without one on a free port of loopback. */
export async function serveGateway(answer: (request: GatewayRequest) => Promise<GatewayResponse>, socket?: string): Promise<Gateway> {
  const server = createServer((request, response) => {
    const { method = '', url = '', headers } = request;
    bodyOf(request)
      .then((body) => answer({ method, path: url.split('?')[0] ?? '', headers, body }))
      .then(({ status, type, headers: more, body }) =>
        response.writeHead(status, { ...more, 'content-type': type }).end(body),
      )
      .catch(() => response.destroy());
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: socket ? undefined : (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
