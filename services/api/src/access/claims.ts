import { ACCESS_ROLES, type AccessRole } from '@andon/protocol';
import type { OidcSettings } from '@andon/settings';
import { z } from 'zod';
import { digestOf } from './bearer-secret';

export type Claims = Record<string, unknown> & { sub: string };

/** A whole name comes first, because namespaced claims such as `https://example.com/roles` hold dots. */
export function claimAt(claims: unknown, path: string): unknown {
  if (typeof claims !== 'object' || claims === null) return undefined;
  const own = new Map(Object.entries(claims));
  const dot = path.indexOf('.');
  return own.has(path) || dot < 0 ? own.get(path) : claimAt(own.get(path.slice(0, dot)), path.slice(dot + 1));
}

/** The highest role that the claim gives. Values are compared whole and exactly. */
export function roleOf(claims: Claims, { roleClaim, roles }: OidcSettings): AccessRole | undefined {
  const held = [claimAt(claims, roleClaim)].flat();
  return ACCESS_ROLES.findLast((role) => roles[role].some((value) => held.includes(value)));
}

const addressIn = (claim: unknown): string | undefined => z.email().max(254).safeParse(claim).data;

/** Entra ID says so with `xms_edov`, and only if it is set up to. */
export const verifiedAddressOf = (claims: Record<string, unknown>): string | undefined =>
  claims.email_verified === true || claims.xms_edov === true ? addressIn(claims.email) : undefined;

/**
 * Only Entra ID names a tenant. There the tenant's admins give out the sign-in names, in domains that they have proved.
 * A guest's name comes from another directory, and so must not pass for a member's.
 */
function entraNameOf({ tid, iss, idp = iss, preferred_username: name, upn }: Claims): string | undefined {
  const address = typeof tid === 'string' ? addressIn(name ?? upn) : undefined;
  return address && (idp === iss ? address : `guest:${address}`);
}

/** People can often type any address into their profile, so only one that the provider vouches for names them. */
export const actorOf = (claims: Claims): string =>
  `user:${verifiedAddressOf(claims) ?? entraNameOf(claims) ?? `id:${encodeURIComponent(claims.sub)}`}`;

export function nameOf(claims: Claims): string {
  const name = [claims.name, claims.preferred_username, claims.email].find((each) => typeof each === 'string' && each);
  return (typeof name === 'string' ? name : claims.sub).replace(/\p{Cc}/gu, ' ').slice(0, 200);
}

/** Changes with whatever decides a person's role, and so ends the sessions that were judged by the old rules. */
export const grantorOf = ({ issuer, clientId, roleClaim, roles }: OidcSettings): string =>
  digestOf(JSON.stringify([issuer, clientId, roleClaim, ACCESS_ROLES.map((role) => roles[role].toSorted())]));
