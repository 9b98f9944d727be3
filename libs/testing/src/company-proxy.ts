import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface CompanyProxy {
  url: string;
  /** `METHOD target` of each request. */
  seen: string[];
  logins: (string | undefined)[];
  close(): void;
}

/** A proxy on loopback behind which every host is this machine. It notes requests for a tunnel, and opens none. */
export async function startCompanyProxy(): Promise<CompanyProxy> {
  const [seen, logins]: [string[], CompanyProxy['logins']] = [[], []];
  const server = createServer((incoming, response) => {
    const { method, headers, url = '' } = incoming;
    seen.push(`${method} ${url}`);
    logins.push(headers['proxy-authorization']);
    const { port, pathname, search } = new URL(url);
    const onward = request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  }).on('connect', ({ url }, socket) => {
    seen.push(`CONNECT ${url}`);
    socket.on('error', () => undefined).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    logins,
    close: () => void (server.close(), server.closeAllConnections()),
  };
}
