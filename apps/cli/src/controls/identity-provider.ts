import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface IdentityProvider {
  /** For `access.oidc`. */
  settings: { issuer: string; clientId: string };
  /** What UserInfo says of the one person. */
  roles: string[];
  close(): void;
}

/** An OpenID provider on loopback that signs one person in without a question. */
export async function startIdentityProvider(): Promise<IdentityProvider> {
  const { privateKey, publicKey } = await generateKeyPair('ES256');
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider = {
    settings: { issuer, clientId: 'controls' },
    roles: ['admin'],
    close: () => server.close().closeAllConnections(),
  };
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

  server.on('request', (request, response) => {
    const { pathname, searchParams: asked } = new URL(request.url ?? '/', issuer);
    if (pathname === '/authorize') {
      nonce = asked.get('nonce');
      const location = `${asked.get('redirect_uri')}?code=code&state=${asked.get('state')}`;
      return void response.writeHead(302, { location }).end();
    }
    void Promise.resolve(answers[pathname]?.()).then((body) =>
      response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
    );
  });
  return provider;
}
