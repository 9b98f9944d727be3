import type { Request } from 'express';
import { isIP } from 'node:net';
import { ApiError } from '../http/api-error';
import type { Access } from './access-settings';

/** From the Host header alone: a page can set X-Forwarded-Host, which Express would prefer behind a proxy. */
export function hostnameOf({ headers }: Request): string {
  return /^([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?$/.exec(headers.host?.toLowerCase() ?? '')?.[1] ?? '';
}

/** Stops a page whose own name was pointed at this machine. That takes a name, so an address is always accepted. */
export function checkHost(request: Request, { publicUrl, allowedHosts }: Access): void {
  const name = hostnameOf(request);
  const known = ['localhost', publicUrl?.hostname, ...allowedHosts.map((host) => host.toLowerCase())];
  if (known.includes(name) || isIP(name.replace(/^\[|\]$/g, ''))) return;
  const remedy = 'Set `publicUrl` in config.yaml, or add the name to `access.allowedHosts`.';
  throw new ApiError(421, 'unknown_host', `Andon does not answer to the host "${name}". ${remedy}`);
}

export const isApiPath = ({ path }: Request): boolean => /^\/api(\/|$)/i.test(path);

export const isReadOnly = ({ method }: Request): boolean => method === 'GET' || method === 'HEAD';

/** SameSite does not do: to a browser, every port of this machine and every sibling domain is the same site. */
export function checkOrigin(request: Request, { publicUrl }: Access): void {
  const { origin, host } = request.headers;
  const ours = [undefined, publicUrl?.origin, `http://${host}`, `https://${host}`];
  if (ours.includes(origin)) return;
  throw new ApiError(403, 'csrf', "The request did not come from Andon's console. Reload the page.");
}
