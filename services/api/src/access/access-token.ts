import type { JWTPayload } from 'jose';
import type { Configuration } from 'openid-client';

/**
 * The claims of an access token that the provider signed for this client and person. Gives nothing for one that is
 * opaque or meant for others, and throws for a wrong signature.
 */
export async function accessTokenClaims(
  provider: Configuration,
  token: string,
  subject: string,
): Promise<object | undefined> {
  const [jose, client] = await Promise.all([import('jose'), import('openid-client')]);
  const { issuer, jwks_uri: keysUrl } = provider.serverMetadata();
  let claims: JWTPayload;
  try {
    claims = jose.decodeJwt(token);
  } catch {
    return undefined;
  }
  const holders = [claims.azp ?? claims.client_id ?? claims.cid ?? claims.aud].flat();
  const isOurs =
    claims.iss === issuer && claims.sub === subject && holders.includes(provider.clientMetadata().client_id);
  if (!isOurs || !keysUrl) return undefined;
  const keys = jose.createRemoteJWKSet(new URL(keysUrl), { [jose.customFetch]: provider[client.customFetch] as never });
  return (await jose.jwtVerify(token, keys, { clockTolerance: 30 })).payload;
}
