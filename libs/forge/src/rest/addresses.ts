import type { ForgeRepository } from '@andon/run';
import { z } from 'zod';

export const ownerAndName = z
  .string()
  .regex(/^\w[\w.-]{0,99}\/(?!\.\.?$)[\w.-]{1,100}$/, 'must be an owner and a name, such as acme/shop');

/** Where the forge's pages and git are. GitHub's own clouds put the API on a subdomain, and servers below a path. */
export const webUrlOf = ({ apiUrl }: Pick<ForgeRepository, 'apiUrl'>): string =>
  /\/api\/v[13]$/.test(apiUrl) ? apiUrl.replace(/\/api\/v[13]$/, '') : apiUrl.replace('://api.', '://');

export function issueAt(apiUrl: string, { origin, pathname }: URL): { name: string; number: number } | undefined {
  const [, site, name = '', number] = /^(.+)\/([^/]+\/[^/]+)\/issues\/([1-9]\d{0,8})\/?$/.exec(origin + pathname) ?? [];
  return new URL(webUrlOf({ apiUrl })).href.replace(/\/$/, '') === site ? { name, number: Number(number) } : undefined;
}
