import { proxiedFetch } from '@andon/egress/outgoing';
import type { OidcSettings } from '@andon/settings';
import { Injectable } from '@nestjs/common';
import type { ClientAuth, Configuration, CustomFetch } from 'openid-client';
import { z } from 'zod';
import { claimAt, type Claims } from './claims';
import { StoredCredentials } from './stored-credentials';

const TIMEOUT_SECONDS = 10;
const DISCOVERY_MS = 10 * 60_000;

/** What a sign-in must remember while the person is at the provider. It stays in their browser, for any replica. */
export const checksSchema = z.object({ state: z.string().min(1), nonce: z.string().min(1), verifier: z.string() });
export type Checks = z.infer<typeof checksSchema>;

async function discover({ issuer, clientId }: OidcSettings, secret: string | undefined): Promise<Configuration> {
  const client = await import('openid-client');
  const authenticate: ClientAuth = (server, ...request) => {
    if (!secret) return client.None()(server, ...request);
    const basic = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
    return (basic ? client.ClientSecretBasic : client.ClientSecretPost)(secret)(server, ...request);
  };
  // The settings allow http only on loopback.
  const plain = issuer.startsWith('http:') ? [client.allowInsecureRequests] : [];
  const execute = [client.enableNonRepudiationChecks, ...plain];
  return client.discovery(new URL(issuer), clientId, undefined, authenticate, {
    execute,
    timeout: TIMEOUT_SECONDS,
    [client.customFetch]: proxiedFetch(process.env) as CustomFetch,
  });
}

/** The authorization code flow with PKCE. The library loads on first use, as most installations never need it. */
@Injectable()
export class Oidc {
  private discovered?: { key: string; untilMs: number; provider: Configuration };

  constructor(private readonly credentials: StoredCredentials) {}

  async begin(settings: OidcSettings, callbackUrl: URL): Promise<{ url: URL; checks: Checks }> {
    const client = await import('openid-client');
    const checks = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const url = client.buildAuthorizationUrl(await this.provider(settings), {
      redirect_uri: callbackUrl.href,
      scope: [...new Set(['openid', ...settings.scopes])].join(' '),
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url, checks };
  }

  /** Throws unless the provider vouches for a person, in answer to this very sign-in. */
  async finish(settings: OidcSettings, calledUrl: URL, { state, nonce, verifier }: Checks): Promise<Claims> {
    const client = await import('openid-client');
    const provider = await this.provider(settings);
    const expected = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await client.authorizationCodeGrant(provider, calledUrl, expected);
    const claims = tokens.claims();
    if (!claims) throw new Error('The provider sent no ID token.');
    // Providers differ in which claims they put in the ID token.
    const complete = claimAt(claims, settings.roleClaim) !== undefined && 'email' in claims;
    if (complete || !provider.serverMetadata().userinfo_endpoint) return claims;
    const more = await client.fetchUserInfo(provider, tokens.access_token, claims.sub);
    // An address and its verification must come from the same answer.
    const { email, email_verified } = 'email' in more ? more : claims;
    return { ...more, ...claims, email, email_verified };
  }

  private async provider(settings: OidcSettings): Promise<Configuration> {
    const secret = (await this.credentials.environment()).ANDON_OIDC_CLIENT_SECRET?.trim();
    const key = JSON.stringify([settings.issuer, settings.clientId, secret]);
    if (this.discovered?.key !== key || Date.now() > this.discovered.untilMs) {
      this.discovered = { key, untilMs: Date.now() + DISCOVERY_MS, provider: await discover(settings, secret) };
    }
    return this.discovered.provider;
  }
}
