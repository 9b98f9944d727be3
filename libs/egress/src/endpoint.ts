/** Where a connection leads. The host is as a URL writes it: in lower case, and an IPv6 address in brackets. */
export interface Endpoint {
  host: string;
  port: number;
}

export function endpointOf(url: URL): Endpoint {
  return { host: url.hostname.replace(/\.$/, ''), port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80) };
}

export const authorityOf = ({ host, port }: Endpoint): string => `${host}:${port}`;

/** As a person would write it in `sandbox.setupHosts`. */
export const nameOf = (endpoint: Endpoint): string =>
  [80, 443].includes(endpoint.port) ? endpoint.host : authorityOf(endpoint);

export const bareHost = ({ host }: Endpoint): string => host.replace(/^\[|\]$/g, '');

export const isLoopback = ({ host }: Endpoint): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(host);

/** A pattern is `host`, `host:port` or `*.domain`. Without a port it covers every port. */
export function matches(pattern: string, endpoint: Endpoint): boolean {
  const [, host = '', port] = /^(.*?)\.?(?::(\d+))?$/.exec(pattern.toLowerCase()) ?? [];
  if (port && Number(port) !== endpoint.port) return false;
  return host.startsWith('*.') ? endpoint.host.endsWith(host.slice(1)) : endpoint.host === host;
}
