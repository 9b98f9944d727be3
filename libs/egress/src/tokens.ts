import { unescape } from 'node:querystring';

export interface Credential {
  /** The registry's URL. The header goes to nothing outside it. */
  prefix: URL;
  authorization: string;
}

export function authorizationFor(method: string, url: URL, credentials: readonly Credential[]): string | undefined {
  if (method !== 'GET' && method !== 'HEAD') return undefined;
  // Some servers decode a path before they resolve it, and so would leave the prefix.
  if (/[/\\]\.\.([/\\;]|$)/.test(unescape(unescape(url.pathname)))) return undefined;
  return credentials
    .filter(({ prefix }) => prefix.origin === url.origin && `${url.pathname}/`.startsWith(folderOf(prefix)))
    .sort((a, b) => folderOf(b.prefix).length - folderOf(a.prefix).length)[0]?.authorization;
}

const folderOf = ({ pathname }: URL): string => pathname.replace(/\/?$/, '/');
