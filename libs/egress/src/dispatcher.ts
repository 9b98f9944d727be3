import { Agent, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { upstreamFor, upstreamOf } from './upstream';

export { fetch } from 'undici';

/** Chooses between the proxy and a direct connection for each origin, so a redirect is judged anew. */
export function dispatcherOf(
  env: NodeJS.ProcessEnv,
  timeouts: Pick<Pool.Options, 'headersTimeout' | 'bodyTimeout'> = {},
): Dispatcher {
  const upstream = upstreamOf(env);
  const pool = (origin: string | URL, options: object): Pool => new Pool(origin, { ...options, ...timeouts });
  return new Agent({
    factory(origin, options) {
      const proxy = upstreamFor(new URL(origin), upstream, /^(https?|socks5?):$/);
      // Proxies commonly open tunnels to port 443 alone, so plain HTTP is forwarded.
      return proxy ? new ProxyAgent({ uri: proxy.href, proxyTunnel: false, factory: pool }) : pool(origin, options);
    },
  });
}
