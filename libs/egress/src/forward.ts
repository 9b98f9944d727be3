import { once } from 'node:events';
import { type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Dialler } from './dial';
import type { Route } from './policy';
import { loginHeaders } from './upstream';

const FOR_ONE_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;
/** With these, a request that reads one path could make some servers write, or read another. */
const REDIRECTING = /^x-(http-method(-override)?|method-override|original-url|rewrite-url|forwarded-.*)$/;

export interface Forwarding {
  url: URL;
  route: Route;
  authorization: string | undefined;
}

/** Passes on one request. It follows no redirect: the client does, and that request is judged afresh. */
export async function forward(
  incoming: IncomingMessage,
  response: ServerResponse,
  { url, route, authorization }: Forwarding,
  dialler: Dialler,
): Promise<void> {
  const isSecure = url.protocol === 'https:';
  // Proxies commonly refuse a tunnel to port 80.
  const proxy = isSecure ? undefined : route.proxy;
  const plain = await (proxy ? dialler.openProxy(proxy) : dialler.open(route));
  const socket = isSecure ? await dialler.secure(plain, route.endpoint) : plain;
  const headers = {
    ...without(FOR_ONE_HOP, authorization ? without(REDIRECTING, incoming.headers) : incoming.headers),
    ...(authorization && { authorization }),
    ...(proxy && loginHeaders(proxy)),
    host: url.host,
  };
  const path = (proxy ? url.origin : '') + url.pathname + url.search;
  const outgoing = request({ method: incoming.method, path, headers, createConnection: () => socket });
  outgoing.on('error', () => socket.destroy());
  response.on('close', () => socket.destroy());
  incoming.pipe(outgoing);
  const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
  response.writeHead(answer.statusCode ?? 502, without(/^transfer-encoding$/, without(FOR_ONE_HOP, answer.headers)));
  await pipeline(answer, response);
}

function without(names: RegExp, headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.test(name)));
}
