/** Where a connection leads. The host is as a URL writes it: in lower case, and an IPv6 address in brackets. */
export interface Place {
  host: string;
  port: number;
}

export function placeOf(url: URL): Place {
  return { host: url.hostname.replace(/\.$/, ''), port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80) };
}

export const authorityOf = ({ host, port }: Place): string => `${host}:${port}`;

/** As a person would write it in `sandbox.setupHosts`. */
export const nameOf = (place: Place): string => ([80, 443].includes(place.port) ? place.host : authorityOf(place));

export const bareHost = ({ host }: Place): string => host.replace(/^\[|\]$/g, '');

export const isLoopback = ({ host }: Place): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(host);

/** A pattern is `host`, `host:port` or `*.domain`. Without a port it covers every port. */
export function matches(pattern: string, place: Place): boolean {
  const [, host = '', port] = /^(.*?)\.?(?::(\d+))?$/.exec(pattern.toLowerCase()) ?? [];
  if (port && Number(port) !== place.port) return false;
  return host.startsWith('*.') ? place.host.endsWith(host.slice(1)) : place.host === host;
}
