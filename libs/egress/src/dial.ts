import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectTls, type SecureContext } from 'node:tls';
import { authorityOf, bareHost, type Endpoint, endpointOf } from './endpoint';
import type { Route } from './policy';
import { loginHeaders } from './upstream';

/** Opens the proxy's outgoing connections, and ends them all when it closes. */
export class Dialler {
  private readonly sockets = new Set<Socket>();
  isClosed = false;

  constructor(private readonly trust: () => SecureContext) {}

  /** A stream of bytes to the endpoint itself. */
  async open({ endpoint, addresses, proxy }: Route): Promise<Socket> {
    if (proxy) return this.tunnel(proxy, endpoint);
    // A second look-up could give another answer than the one that was checked.
    const lookup: LookupFunction = (_host, _options, done) => process.nextTick(done, null, addresses);
    const options = { host: bareHost(endpoint), port: endpoint.port, lookup, autoSelectFamily: true };
    return this.ready(connect({ ...options, autoSelectFamilyAttemptTimeout: 2000 }), 'connect');
  }

  async openProxy(proxy: URL): Promise<Socket> {
    const endpoint = endpointOf(proxy);
    const socket = await this.ready(connect(endpoint.port, bareHost(endpoint)), 'connect');
    return proxy.protocol === 'https:' ? this.secure(socket, endpoint) : socket;
  }

  secure(socket: Socket, endpoint: Endpoint): Promise<Socket> {
    const host = bareHost(endpoint);
    const servername = isIP(host) ? undefined : host;
    return this.ready(connectTls({ socket, host, servername, secureContext: this.trust() }), 'secureConnect');
  }

  keep(socket: Socket): void {
    this.sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => this.sockets.delete(socket));
    if (this.isClosed) socket.destroy(new Error('setup has ended'));
  }

  close(): void {
    this.isClosed = true;
    for (const socket of this.sockets) socket.destroy(new Error('setup has ended'));
  }

  private async tunnel(proxy: URL, endpoint: Endpoint): Promise<Socket> {
    const socket = await this.openProxy(proxy);
    const path = authorityOf(endpoint);
    const headers = { host: path, ...loginHeaders(proxy) };
    const asked = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
    const [{ statusCode }, , head] = (await once(asked, 'connect')) as [IncomingMessage, Socket, Buffer];
    if (statusCode !== 200) {
      socket.destroy();
      throw new Error(`this machine's proxy answered with status ${statusCode}`);
    }
    socket.unshift(head);
    return socket;
  }

  private async ready(socket: Socket, event: string): Promise<Socket> {
    this.keep(socket);
    await once(socket.setNoDelay(), event);
    return socket;
  }
}
