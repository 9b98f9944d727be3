import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface LocalServer {
  /** Of one that is not on a socket file. */
  url: string;
  close: () => Promise<void>;
}

/** Listens on a socket file, or without one on a free port of loopback. */
export async function serveLocally(
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
  { socket, maxConnections = Infinity }: { socket?: string; maxConnections?: number } = {},
): Promise<LocalServer> {
  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  server.maxConnections = maxConnections;
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

export function matchesSecret(header: string | string[] | undefined, secret: string): boolean {
  const [given, expected] = [Buffer.from(String(header)), Buffer.from(secret)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}
