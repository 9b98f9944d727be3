import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

/** The claims of each login. Any other login has an account without claims. */
const PEOPLE: Record<string, object> = Object.fromEntries(
  Object.entries({
    viewer: ['viewer'],
    operator: ['operator'],
    admin: ['admin'],
    guest: undefined,
    owner: ['owner'],
  }).map(([login, roles]) => [
    login,
    { name: `Test ${login}`, email: `${login}@example.com`, email_verified: true, roles },
  ]),
);

const FORM = `<!doctype html><html lang="en"><title>Identity provider</title>
<form method="post"><label>Login <input name="login"></label><button>Continue</button></form></html>`;

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>;

/**
 * A real OpenID provider on loopback, which demands PKCE. Its page has a field "Login" and a button "Continue", and an
 * empty login declines. Put `settings` under `access.oidc`. Andon may be on any port of 127.0.0.1.
 */
export async function startIdentityProvider({ clientSecret }: { clientSecret?: string } = {}) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const people = { ...PEOPLE };
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });

  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: 'andon',
        client_secret: clientSecret,
        token_endpoint_auth_method: clientSecret ? 'client_secret_basic' : 'none',
        // The loopback address of a native client matches on every port.
        application_type: 'native',
        redirect_uris: ['http://127.0.0.1/api/auth/callback', 'https://andon.example.com/api/auth/callback'],
        id_token_signed_response_alg: 'ES256',
      },
    ],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['cookie-key-of-the-test-provider'] },
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['name', 'roles', 'realm_access'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ ...people[sub], sub }) }),
  });

  async function interact(request: IncomingMessage, response: ServerResponse) {
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(FORM);
    const accountId = new URLSearchParams(await text(request)).get('login');
    if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: 'andon' });
    grant.addOIDCScope(String(params.scope));
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const serve = provider.callback();
  server.on('request', (request, response) =>
    request.url?.startsWith('/interaction/') ? interact(request, response) : serve(request, response),
  );

  async function close() {
    server.close().closeAllConnections();
    await once(server, 'close');
  }
  return { issuer, settings: { issuer, clientId: 'andon' }, people, close };
}
