import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import { Dialler } from './dial';
import { forward } from './forward';
import { authorityOf, bareHost, nameOf, endpointOf } from './endpoint';
import { type Route, routeTo, type Rules } from './policy';
import { authorizationFor, type Credential } from './tokens';

const MAX_REFUSALS = 20;
const MAX_HOSTS = 1000;
const MAX_CONNECTIONS = 1024;
const ESTABLISHED = 'HTTP/1.1 200 Connection established\r\n\r\n';

export interface ProxyOptions extends Rules {
  credentials: readonly Credential[];
  /** The certificates, in PEM, that a registry with a token or the host's proxy is checked against. */
  trusted: () => string[];
}

/** The only way out of setup's sandbox: an HTTP proxy on a Unix socket. */
export class EgressProxy {
  readonly hostsUsed: string[] = [];
  readonly refusals: string[] = [];
  /** Set when a token goes to an https registry. Clients have to trust it. */
  authority: string | undefined;
  private identity: SecureContext | undefined;
  private trust: SecureContext | undefined;
  private readonly server = createServer({ requestTimeout: 0, keepAliveTimeout: 60_000 });
  private readonly dialler = new Dialler(() => (this.trust ??= createSecureContext({ ca: this.options.trusted() })));
  /** Tunnels that the proxy reads itself, with the origin that each was opened to. */
  private readonly origins = new WeakMap<Socket, string>();

  private constructor(private readonly options: ProxyOptions) {
    this.server.maxConnections = MAX_CONNECTIONS;
    this.server.on('connection', (socket) => this.dialler.keep(socket));
    this.server.on('request', (request, response) => void this.onRequest(request, response));
    this.server.on('connect', (request, socket, head) => void this.onTunnel(request, socket as Socket, head));
  }

  static async listen(socketPath: string, options: ProxyOptions): Promise<EgressProxy> {
    const proxy = new EgressProxy(options);
    const secure = options.credentials.filter(({ prefix }) => prefix.protocol === 'https:');
    if (secure.length > 0) {
      const { certify } = await import('./authority');
      const { authority, ...identity } = await certify(secure.map(({ prefix }) => bareHost(endpointOf(prefix))));
      proxy.authority = authority;
      proxy.identity = createSecureContext(identity);
    }
    await once(proxy.server.listen(socketPath), 'listening');
    return proxy;
  }

  async close(): Promise<void> {
    this.dialler.close();
    await once(this.server.close(), 'close');
  }

  private async onRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const origin = this.origins.get(request.socket);
    const url = URL.parse(origin && request.url?.startsWith('/') ? origin + request.url : (request.url ?? ''));
    if (!url || !/^https?:$/.test(url.protocol)) return void response.writeHead(400).end();
    const authorization = authorizationFor(request.method ?? '', url, this.options.credentials);
    const failure = await this.withRoute(url, (route) =>
      forward(request, response, { url, route, authorization }, this.dialler),
    );
    if (failure && response.headersSent) response.destroy();
    else if (failure) response.writeHead(failure.status, { 'content-type': 'text/plain' }).end(`${failure.text}\n`);
  }

  private async onTunnel(request: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
    const url = URL.parse(`https://${request.url}`);
    if (!url) return void client.end('HTTP/1.1 400 Bad Request\r\n\r\n');
    client.unshift(head);
    const registry = this.options.credentials.find(
      ({ prefix }) => authorityOf(endpointOf(prefix)) === authorityOf(endpointOf(url)),
    );
    if (registry) return this.intercept(client, registry.prefix);
    const failure = await this.withRoute(url, async (route) => {
      const remote = await this.dialler.open(route);
      if (client.destroyed) return void remote.destroy();
      client.write(ESTABLISHED);
      client.on('close', () => remote.destroy()).pipe(remote);
      remote.on('error', () => client.destroy()).pipe(client);
    });
    if (failure) client.resume().end(`HTTP/1.1 ${failure.status} Not connected\r\n\r\n${failure.text}\n`);
  }

  /** A token can only be added to a request that the proxy can read, so it answers in the registry's name. */
  private intercept(client: Socket, { protocol, origin }: URL): void {
    client.write(ESTABLISHED);
    const socket =
      protocol === 'https:' ? new TLSSocket(client, { isServer: true, secureContext: this.identity }) : client;
    this.origins.set(socket, origin);
    this.server.emit('connection', socket);
  }

  /** Does the work if the rules allow the URL, and else says what to answer. */
  private async withRoute(
    url: URL,
    work: (route: Route) => Promise<void>,
  ): Promise<{ status: number; text: string } | undefined> {
    const name = nameOf(endpointOf(url));
    try {
      const route = await routeTo(url, this.options);
      if ('refusal' in route) {
        addOnce(this.refusals, route.refusal, MAX_REFUSALS);
        return { status: 403, text: route.refusal };
      }
      addOnce(this.hostsUsed, name, MAX_HOSTS);
      await work(route);
      return undefined;
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      const text = `Setup could not reach ${name}: ${message || code}.`;
      // A client that hangs up has its own reasons. Other faults it would report as a bare status.
      if (!/^(ECONNRESET|EPIPE|ERR_STREAM_.*)$/.test(code ?? '') && !this.dialler.isClosed) {
        addOnce(this.refusals, text, MAX_REFUSALS);
      }
      return { status: 502, text };
    }
  }
}

function addOnce(list: string[], entry: string, most: number): void {
  if (list.length < most && !list.includes(entry)) list.push(entry);
}
