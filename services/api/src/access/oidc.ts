import { log } from '@andon/bus';
import { proxiedFetch } from '@andon/egress/outgoing';
import type { OidcSettings } from '@andon/settings';
import { Injectable } from '@nestjs/common';
import type { ClientAuth, Configuration } from 'openid-client';
import { z } from 'zod';
import type { Claims } from './claims';
import { currentClaims, gatherClaims, type Answer } from './provider-claims';
import type { ProviderTokens } from './provider-tokens';
import { StoredCredentials } from './stored-credentials';

const TIMEOUT_SECONDS = 10;
const DISCOVERY_MS = 10 * 60_000;
const OFFLINE = 'offline_access';
/** OAuth's code and Keycloak's for a scope that this client or person may not have. */
const SCOPE_REFUSALS = ['invalid_scope', 'not_allowed'];

/** What a sign-in must remember while the person is at the provider. It stays in their browser, for any replica. */
export const checksSchema = z.object({
  state: z.string().min(1),
  nonce: z.string().min(1),
  verifier: z.string(),
  /** The scope that Andon added of its own accord. */
  addedScope: z.string().default(''),
});
export type Checks = z.infer<typeof checksSchema>;

/** Without the error's causes, which can hold the provider's tokens. */
export function logProviderFailure(
  what: string,
  { message, error = '', cause }: Error & { error?: string },
): undefined {
  log.warn(`${what} failed: ${[message, error, cause instanceof Error && cause.message].filter(Boolean).join(': ')}`);
}

/** Most give a refresh token only for that scope. Keycloak gives one unasked, and for it one that outlives a sign-out. */
function needsOfflineScope(provider: Configuration): boolean {
  const { scopes_supported: scopes = [], authorization_endpoint: endpoint = '' } = provider.serverMetadata();
  return scopes.includes(OFFLINE) && !endpoint.endsWith('/protocol/openid-connect/auth');
}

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
    [client.customFetch]: proxiedFetch(process.env),
  });
}

/** The authorization code flow with PKCE. The library loads on first use, as most installations never need it. */
@Injectable()
export class Oidc {
  private discovered?: { key: string; untilMs: number; provider: Configuration };

  constructor(private readonly credentials: StoredCredentials) {}

  async begin(settings: OidcSettings, callbackUrl: URL, mayAskOffline: boolean): Promise<{ url: URL; checks: Checks }> {
    const client = await import('openid-client');
    const provider = await this.provider(settings);
    const checks = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
      addedScope: mayAskOffline && needsOfflineScope(provider) ? OFFLINE : '',
    };
    const url = client.buildAuthorizationUrl(provider, {
      redirect_uri: callbackUrl.href,
      scope: [...new Set(['openid', ...settings.scopes, checks.addedScope])].join(' ').trim(),
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url, checks };
  }

  /** Throws unless the provider vouches for a person, in answer to this very sign-in. */
  async finish(
    settings: OidcSettings,
    calledUrl: URL,
    { state, nonce, verifier, addedScope }: Checks,
  ): Promise<{ claims: Claims; tokens: ProviderTokens } | 'offline_refused'> {
    const client = await import('openid-client');
    const provider = await this.provider(settings);
    const expected = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const granted = await client
      .authorizationCodeGrant(provider, calledUrl, expected)
      .catch((error: { error?: string }) => {
        if (addedScope && SCOPE_REFUSALS.includes(error.error ?? '')) return undefined;
        throw error as Error;
      });
    if (!granted) return 'offline_refused';
    const idClaims = granted.claims();
    if (!idClaims) throw new Error('The provider sent no ID token.');
    const tokens = { subject: idClaims.sub, accessToken: granted.access_token, refreshToken: granted.refresh_token };
    const { claims, roleInUserInfo } = await gatherClaims(provider, settings, { ...tokens, idClaims });
    return { claims, tokens: { ...tokens, roleInUserInfo } };
  }

  async askAgain(
    settings: OidcSettings,
    tokens: ProviderTokens,
    keep: (renewed: ProviderTokens) => Promise<void>,
  ): Promise<Answer> {
    return currentClaims(await this.provider(settings), settings, tokens, keep);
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
