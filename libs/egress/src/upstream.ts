import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { bareHost, isLoopback, matches, type Place, placeOf } from './place';

/** The host's own proxy settings, as its variables give them. */
export interface Upstream {
  http_proxy?: string;
  https_proxy?: string;
  all_proxy?: string;
  no_proxy?: string;
}

export function upstreamFor(url: URL, upstream: Upstream): URL | undefined {
  const place = placeOf(url);
  const setting = (url.protocol === 'https:' ? upstream.https_proxy : upstream.http_proxy) || upstream.all_proxy;
  const exceptions = upstream.no_proxy?.split(/[\s,|]+/).filter(Boolean) ?? [];
  if (!setting || isLoopback(place) || exceptions.some((entry) => isExcepted(entry, place))) return undefined;
  const proxy = URL.parse(setting.includes('://') ? setting : `http://${setting}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  // The setting may hold a login, so it is not quoted.
  throw new Error(
    "this machine's proxy setting is not an http or https URL. Set `https_proxy` and `http_proxy` to one",
  );
}

function isExcepted(entry: string, place: Place): boolean {
  const [, subnet, bits] = /^([\d.]+)\/([12]?\d|3[0-2])$/.exec(entry) ?? [];
  if (subnet && isIP(subnet)) {
    const list = new BlockList();
    list.addSubnet(subnet, Number(bits));
    return list.check(bareHost(place));
  }
  const domain = entry.replace(/^\*?\./, '');
  return entry === '*' || matches(domain, place) || matches(`*.${domain}`, place);
}

export function loginHeaders({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { 'proxy-authorization': `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}
