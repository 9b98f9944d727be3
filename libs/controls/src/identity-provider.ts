import { serveOnLoopback } from '@andon/scripted-model';

export interface IdentityProvider {
  /** For `access.oidc`. */
  settings: { issuer: string; clientId: string };
  /** What UserInfo says of the one person. */
  roles: string[];
  close(): Promise<void>;
}

/** An OpenID provider on loopback that signs one person in without a question. */
export async function startIdentityProvider(): Promise<IdentityProvider> {
  const { exportJWK, generateKeyPair, SignJWT } = await import('jose');
  const { privateKey, publicKey } = await generateKeyPair('ES256');
  let nonce: string | null = null;

  const answers: Record<string, (() => object | Promise<object>) | undefined> = {
    '/.well-known/openid-configuration': () => ({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      userinfo_endpoint: `${issuer}/userinfo`,
      jwks_uri: `${issuer}/keys`,
      id_token_signing_alg_values_supported: ['ES256'],
    }),
    '/keys': async () => ({ keys: [await exportJWK(publicKey)] }),
    '/userinfo': () => ({ sub: 'person', roles: provider.roles }),
    '/token': async () => {
      const claims = new SignJWT({ iss: issuer, aud: provider.settings.clientId, sub: 'person', nonce });
      const idToken = claims.setProtectedHeader({ alg: 'ES256' }).setIssuedAt().setExpirationTime('10m');
      return { token_type: 'bearer', access_token: 'access', id_token: await idToken.sign(privateKey) };
    },
  };

  const { url: issuer, close } = await serveOnLoopback(async (request, response) => {
    const { pathname, searchParams: asked } = new URL(request.url ?? '/', issuer);
    if (pathname === '/authorize') {
      nonce = asked.get('nonce');
      const location = `${asked.get('redirect_uri')}?code=code&state=${asked.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    const body = await answers[pathname]?.();
    return response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  const provider: IdentityProvider = { settings: { issuer, clientId: 'controls' }, roles: ['admin'], close };
  return provider;
}
