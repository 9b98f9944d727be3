import { decodeJwt, SignJWT } from 'jose';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Configuration } from 'oidc-provider';

/** The library warns of this Node and of its store in memory, neither of which matters to a test. */
async function createProvider(issuer: string, configuration: Configuration) {
  const { warn } = console;
  console.warn = () => undefined;
  try {
    const { Provider } = await import('oidc-provider');
    return new Provider(issuer, configuration);
  } finally {
    console.warn = warn;
  }
}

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

const without = (claims: object, ...names: string[]) =>
  Object.fromEntries(Object.entries(claims).filter(([name]) => !names.includes(name)));

interface Product {
  configuration?: Configuration;
  claimsIn(place: string, person: object): object;
}

const PRODUCTS = {
  /** No refresh token, and every claim at the UserInfo endpoint. */
  plain: { claimsIn: (_place, person) => person },
  /** Roles only in the access token, and a refresh token unasked. */
  keycloak: {
    configuration: {
      conformIdTokenClaims: false,
      issueRefreshToken: () => true,
      routes: { authorization: '/protocol/openid-connect/auth' },
    },
    claimsIn: (_place, person) => without(person, 'roles'),
  },
  /** Roles only in the ID token, no `email_verified`, and a refresh token only for `offline_access`. */
  entra: {
    configuration: { conformIdTokenClaims: false },
    claimsIn: (place, person) =>
      place === 'id_token'
        ? { ...without(person, 'email_verified'), tid: 'tenant' }
        : without(person, 'email_verified', 'roles', 'preferred_username'),
  },
} satisfies Record<string, Product>;

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>;

/**
 * A real OpenID provider on loopback, which demands PKCE. Its page has a field "Login" and a button "Continue", and an
 * empty login declines. Put `settings` under `access.oidc`. Andon may be on any port of 127.0.0.1.
 */
export async function startIdentityProvider(options: { clientSecret?: string; like?: keyof typeof PRODUCTS } = {}) {
  const { clientSecret, like = 'plain' } = options;
  const product: Product = PRODUCTS[like];
  const behaviour = {
    disabled: new Set<string>(),
    /** Paths that answer 503 start with this. */
    down: undefined as string | undefined,
    offlineAccess: (like === 'entra' ? 'granted' : 'ignored') as 'granted' | 'ignored' | 'refused',
    /** Over the claims of Keycloak's access token. */
    accessClaims: {} as object,
    forgesAccessTokens: false,
  };
  /** Every access token and refresh token. */
  const issued: string[] = [];
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const people = { ...PEOPLE };
  const [privateKey, strangeKey] = [1, 2].map(() => generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey);

  const provider = await createProvider(issuer, {
    clients: [
      {
        client_id: 'andon',
        client_secret: clientSecret,
        token_endpoint_auth_method: clientSecret ? 'client_secret_basic' : 'none',
        grant_types: ['authorization_code', 'refresh_token'],
        // The loopback address of a native client matches on every port.
        application_type: 'native',
        redirect_uris: ['http://127.0.0.1/api/auth/callback', 'https://andon.example.com/api/auth/callback'],
        id_token_signed_response_alg: 'ES256',
      },
    ],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['cookie-key-of-the-test-provider'] },
    pkce: { required: () => true },
    claims: {
      email: ['email', 'email_verified'],
      profile: ['name', 'roles', 'realm_access', 'preferred_username', 'tid'],
    },
    // A refresh token that is used twice then ends the grant.
    rotateRefreshToken: true,
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
    findAccount: (_context, sub) =>
      behaviour.disabled.has(sub)
        ? undefined
        : { accountId: sub, claims: (place) => ({ ...product.claimsIn(place, people[sub] ?? {}), sub }) },
    ...product.configuration,
  });

  /** Keycloak's access token is a JWT. This one carries the library's own, which UserInfo needs, as its id. */
  function signedAccessToken(jti: string, sub: string) {
    const { roles } = (people[sub] ?? {}) as { roles?: string[] };
    const claims = { iss: issuer, aud: 'account', azp: 'andon', sub, jti, realm_access: { roles } };
    return new SignJWT({ ...claims, ...behaviour.accessClaims })
      .setProtectedHeader({ alg: 'ES256' })
      .setExpirationTime('5m')
      .sign(behaviour.forgesAccessTokens ? strangeKey : privateKey);
  }

  provider.use(async (context, next) => {
    const bearer = /^Bearer (.+)/.exec(context.get('authorization'))?.[1];
    if (like === 'keycloak' && bearer) context.req.headers.authorization = `Bearer ${decodeJwt(bearer).jti}`;
    await next();
    const tokens = context.body as { access_token?: string; refresh_token?: string; id_token: string } | undefined;
    if (!tokens?.access_token) return;
    if (like === 'keycloak') {
      tokens.access_token = await signedAccessToken(tokens.access_token, decodeJwt(tokens.id_token).sub!);
    }
    issued.push(tokens.access_token, ...(tokens.refresh_token ? [tokens.refresh_token] : []));
  });

  async function interact(request: IncomingMessage, response: ServerResponse) {
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(FORM);
    const accountId = new URLSearchParams(await text(request)).get('login');
    if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    if (behaviour.offlineAccess === 'refused' && String(params.scope).includes('offline_access')) {
      return provider.interactionFinished(request, response, { error: 'invalid_scope' });
    }
    const grant = new provider.Grant({ accountId, clientId: 'andon' });
    grant.addOIDCScope(String(params.scope));
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const serve = provider.callback();
  server.on('request', (request, response) => {
    const { url = '' } = request;
    if (behaviour.down && url.startsWith(behaviour.down)) return response.writeHead(503).end();
    // Without this prompt the library drops the scope.
    if (behaviour.offlineAccess !== 'ignored' && url.includes('offline_access')) request.url += '&prompt=consent';
    return url.startsWith('/interaction/') ? interact(request, response) : serve(request, response);
  });

  async function close() {
    server.close().closeAllConnections();
    await once(server, 'close');
  }
  const settings = { issuer, clientId: 'andon', ...(like === 'keycloak' && { roleClaim: 'realm_access.roles' }) };
  return { issuer, settings, people, behaviour, issued, close };
}
