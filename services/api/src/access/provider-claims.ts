import type { OidcSettings } from '@andon/settings';
import type { Configuration } from 'openid-client';
import { accessTokenClaims } from './access-token';
import { claimAt, verifiedAddressOf, type Claims } from './claims';
import type { ProviderTokens } from './provider-tokens';

type Sources = Pick<ProviderTokens, 'subject' | 'accessToken'> & { idClaims?: Claims };

/** Providers differ in where they put a claim. The role is in the ID token, else UserInfo, else the access token. */
export async function gatherClaims(
  provider: Configuration,
  { roleClaim }: OidcSettings,
  { subject, accessToken, idClaims }: Sources,
): Promise<{ claims: Claims; roleInUserInfo: boolean }> {
  const client = await import('openid-client');
  const complete = idClaims && claimAt(idClaims, roleClaim) !== undefined && 'email' in idClaims;
  const asksMore = !complete && provider.serverMetadata().userinfo_endpoint;
  const more: Claims = asksMore ? await client.fetchUserInfo(provider, accessToken, subject) : { sub: subject };
  const held =
    claimAt(idClaims, roleClaim) ??
    claimAt(more, roleClaim) ??
    claimAt(await accessTokenClaims(provider, accessToken, subject), roleClaim);
  // An address and its verification must come from the same answer.
  const email = [more, idClaims].map((source) => source && verifiedAddressOf(source)).find(Boolean);
  const address = email ? { email, email_verified: true } : { email_verified: false, xms_edov: false };
  return {
    claims: { ...more, ...idClaims, ...address, [roleClaim]: held },
    roleInUserInfo: claimAt(more, roleClaim) !== undefined,
  };
}

/** OAuth's and OpenID Connect's codes for a person who is disabled or signed out there, or whose grant has expired. */
const REFUSALS = ['invalid_grant', 'access_denied', 'interaction_required', 'login_required', 'consent_required'];

/** `uncheckable`: the provider has no way to tell the role without the person. */
export type Answer = Claims | 'refused' | 'uncheckable';

/** The person's claims as they are now. Throws when the provider gives no answer. */
export async function currentClaims(
  provider: Configuration,
  settings: OidcSettings,
  tokens: ProviderTokens,
  keep: (renewed: ProviderTokens) => Promise<void>,
): Promise<Answer> {
  const client = await import('openid-client');
  const { subject, accessToken, refreshToken, roleInUserInfo } = tokens;
  try {
    if (!refreshToken) {
      // The tokens from the sign-in still hold the old role, so only UserInfo counts.
      if (!provider.serverMetadata().userinfo_endpoint) return 'uncheckable';
      const claims = await client.fetchUserInfo(provider, accessToken, subject);
      return roleInUserInfo || claimAt(claims, settings.roleClaim) !== undefined ? claims : 'uncheckable';
    }
    const renewed = await client.refreshTokenGrant(provider, refreshToken);
    // At once, since the old refresh token may be spent.
    await keep({ ...tokens, accessToken: renewed.access_token, refreshToken: renewed.refresh_token ?? refreshToken });
    const idClaims = renewed.claims();
    if (idClaims && idClaims.sub !== subject) return 'refused';
    const { claims } = await gatherClaims(provider, settings, { subject, accessToken: renewed.access_token, idClaims });
    return idClaims || roleInUserInfo || claims[settings.roleClaim] !== undefined ? claims : 'uncheckable';
  } catch (error) {
    if (error instanceof client.ResponseBodyError && REFUSALS.includes(error.error)) return 'refused';
    // Without a refresh token, a 401 is UserInfo's: the access token has expired or was withdrawn.
    const { status, cause } = error as { status?: number; cause?: { status?: number } };
    if (!refreshToken && (status ?? cause?.status) === 401) return 'refused';
    throw error;
  }
}
