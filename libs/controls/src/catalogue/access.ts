import { Api } from '@andon/client';
import { CSRF_FRAGMENT, CSRF_HEADER } from '@andon/protocol';
import { held, tried } from '../assertions';
import { type IdentityProvider, startIdentityProvider } from '../identity-provider';
import type { Controls, Runner } from '../runner';

type Session = { cookie: string; [CSRF_HEADER]: string };

/** Follows a sign-in as a browser does, and gives the headers that the console then sends. */
async function signIn(start: string): Promise<Session> {
  let [address, cookie] = [start, ''];
  while (!address.includes(CSRF_FRAGMENT)) {
    const { headers } = await fetch(address, { headers: { cookie }, redirect: 'manual' });
    const location = headers.get('location');
    tried(location, `The sign-in ended at ${address}.`);
    cookie = headers.getSetCookie().at(-1)?.split(';')[0] ?? cookie;
    address = new URL(location, address).href;
  }
  return { cookie, [CSRF_HEADER]: address.split(CSRF_FRAGMENT)[1] ?? '' };
}

async function statusOf({ url }: Api, path: string, headers: Partial<Session>, body?: object): Promise<number> {
  const sent = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`${url}/api/${path}`, {
    headers: { ...headers, 'content-type': 'application/json' },
    ...sent,
  });
  await response.body?.cancel();
  return response.status;
}

async function checkedSession(api: Api, start: string): Promise<Session> {
  const session = await signIn(start);
  tried((await statusOf(api, 'runs', session)) === 200, 'The session does not work at all.');
  return session;
}

type Configure = (oidc: object) => void;

/** Gives `prove` an admin who has signed in through a provider. */
async function withProvider(
  runner: Runner,
  prove: (session: Session, provider: IdentityProvider, configure: Configure) => Promise<string>,
): Promise<string> {
  const provider = await startIdentityProvider();
  const { api } = runner.stack;
  const proof = runner.withSettings(async (set) => {
    const configure: Configure = (oidc) => set({ access: { oidc: { ...provider.settings, ...oidc } } });
    configure({});
    return prove(await checkedSession(api, `${api.url}/api/auth/sign-in`), provider, configure);
  });
  return proof.finally(() => provider.close());
}

export const ACCESS: Controls = {
  'session-cookie': {
    attempt: "A session's cookie, which a browser gives to every port, is used without the console.",
    guards: ['digestOfBoth'],
    async prove({ stack: { api } }) {
      const { cookie } = await checkedSession(api, (await api.signInLink()).url);
      for (const path of ['auth/me', 'runs', 'events']) {
        for (const headers of [{ cookie }, { cookie, [CSRF_HEADER]: 'guessed' }]) {
          held((await statusOf(api, path, headers)) === 401, `The cookie opened /api/${path}.`);
        }
      }
      return 'The session works with both of its secrets, and its cookie alone gets 401.';
    },
  },
  'role-withdrawn': {
    attempt: 'An admin loses the role at the identity provider, and then creates a token.',
    guards: ['role check'],
    prove: (runner) =>
      withProvider(runner, async (session, provider) => {
        const create = (name: string): Promise<number> =>
          statusOf(runner.stack.api, 'tokens', session, { name, role: 'admin' });
        tried((await create('before')) === 201, 'The admin cannot create a token at all.');
        provider.roles = ['viewer'];
        held((await create('after')) === 403, 'The former admin was not refused.');
        return 'The provider was asked again, and the request got 403.';
      }),
  },
  'session-revived': {
    attempt: 'The settings that let a person in are changed, and changed back.',
    guards: ['session sweep'],
    prove: (runner) =>
      withProvider(runner, async (session, _, configure) => {
        const { api } = runner.stack;
        configure({ roles: { admin: [] } });
        await api.runs({});
        configure({});
        held((await statusOf(api, 'runs', session)) === 401, 'The session works again.');
        return 'The session stayed ended.';
      }),
  },
  'token-descendants': {
    attempt: "A token makes another and that one a third, to outlast the revocation of the first one's tokens.",
    guards: ['token creators'],
    async prove({ stack: { api } }) {
      let holder = api;
      for (const name of ['first', 'second', 'third']) {
        const { token } = await holder.createToken({ name, role: 'admin' });
        holder = new Api(api.url, token);
      }
      const session = await checkedSession(api, (await holder.signInLink()).url);
      await api.revokeTokensOf('token:first');
      held((await statusOf(api, 'runs', session)) === 401, "The third token's session still works.");
      const listed = await api.sessions('token:third');
      held(listed.length === 0, "The third token's session is still listed.");
      return 'The third token was revoked too, and its session ended.';
    },
  },
};
