import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { bareHost, isLoopback, matches, type Endpoint, endpointOf } from './endpoint';

/** The host's own proxy settings, as its variables give them. */
export interface Upstream {
  http_proxy?: string;
  https_proxy?: string;
  all_proxy?: string;
  no_proxy?: string;
}

/** For Andon's own calls. As in undici, lower case wins, and `http_proxy` alone serves https too. */
export function upstreamOf(env: NodeJS.ProcessEnv): Upstream {
  const setting = (name: string): string | undefined => env[name]?.trim() || env[name.toUpperCase()]?.trim();
  return {
    http_proxy: setting('http_proxy'),
    https_proxy: setting('https_proxy') || setting('http_proxy'),
    no_proxy: setting('no_proxy'),
  };
}

/** The proxy for this URL, or undefined to go straight there. `protocols` are those that the caller can speak to one. */
export function upstreamFor(url: URL, upstream: Upstream, protocols = /^https?:$/): URL | undefined {
  const endpoint = endpointOf(url);
  const setting = (url.protocol === 'https:' ? upstream.https_proxy : upstream.http_proxy) || upstream.all_proxy;
  if (!setting || isLoopback(endpoint) || exceptionsOf(upstream).some((entry) => isExcepted(entry, endpoint)))
    return undefined;
  const proxy = URL.parse(setting.includes('://') ? setting : `http://${setting}`);
  if (proxy && protocols.test(proxy.protocol)) return proxy;
  // The setting may hold a login, so it is not quoted.
  throw new Error(
    "this machine's proxy setting is not an http or https URL. Set `https_proxy` and `http_proxy` to one",
  );
}

export const exceptionsOf = ({ no_proxy }: Upstream): string[] => no_proxy?.split(/[\s,|]+/).filter(Boolean) ?? [];

function isExcepted(entry: string, endpoint: Endpoint): boolean {
  const [, subnet, bits] = /^([\d.]+)\/([12]?\d|3[0-2])$/.exec(entry) ?? [];
  if (subnet && isIP(subnet)) {
    const list = new BlockList();
    list.addSubnet(subnet, Number(bits));
    return list.check(bareHost(endpoint));
  }
  const domain = entry.replace(/^\*?\./, '');
  return entry === '*' || matches(domain, endpoint) || matches(`*.${domain}`, endpoint);
}

export function loginHeaders({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { 'proxy-authorization': `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}
