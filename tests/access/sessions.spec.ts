import { start } from '@andon/api';
import { query } from '@andon/store/testing';
import { eventually } from '@andon/testing';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startIdentityProvider, type IdentityProvider } from './identity-provider';
import { createInstallation, type Installation } from './installation';
import { Visitor } from './visitor';

let site: Installation;
let providers: Record<string, IdentityProvider>;

beforeAll(async () => {
  site = await createInstallation();
  const { clientSecret } = site;
  const [keycloak, entra] = [
    await startIdentityProvider({ clientSecret, like: 'keycloak' }),
    await startIdentityProvider({ clientSecret, like: 'entra' }),
  ];
  providers = { plain: site.provider, keycloak, entra };
});
afterAll(() => Promise.all([site.close(), providers.keycloak.close(), providers.entra.close()]));

const SIGNED_OUT = { code: 'unauthorized' };
const last = async (stream: string) => (await site.events(stream)).at(-1);
const sessionsOf = async (actor: string) => (await site.local.ask('GET', `/api/sessions?actor=${actor}`)).body;
const letPass = (minutes: number) =>
  query(
    site.database,
    "UPDATE sessions SET checked_at = checked_at - $1 * interval '1 minute', asked_at = asked_at - $1 * interval '1 minute'",
    [minutes],
  );

let count = 0;
const makeToken = (maker: Visitor, url = site.url) =>
  maker.ask('POST', `${url}/api/tokens`, { name: `made-${++count}`, role: 'admin', days: 3650 });

/** A new admin of that provider, signed in. */
async function adminAt(product: string, behaviour: Partial<IdentityProvider['behaviour']> = {}) {
  const provider = providers[product];
  const usual = { down: undefined, accessClaims: {}, forgesAccessTokens: false };
  Object.assign(provider.behaviour, usual, { offlineAccess: product === 'entra' ? 'granted' : 'ignored' }, behaviour);
  site.configure({ oidc: provider.settings });
  const login = `person-${++count}`;
  const email = `${login}@example.com`;
  const giveRoles = (roles?: string[]) =>
    (provider.people[login] = { email, email_verified: true, preferred_username: email, roles });
  giveRoles(['admin']);
  const browser = new Visitor(site.url);
  const landing = await browser.signIn(login);
  return { provider, login, actor: `user:${email}`, browser, landing, giveRoles };
}

describe.each(['plain', 'keycloak', 'entra'])('with the provider %s', (product) => {
  it('a person is named by their address, and acts at several replicas at once', async () => {
    const { browser, actor } = await adminAt(product);
    expect(await browser.me()).toMatchObject({ actor, role: 'admin' });
    const urls = [site.url, site.replicaUrl, site.url, site.replicaUrl];
    const replies = await Promise.all(urls.map((url) => makeToken(browser, url)));
    expect(replies.map(({ status }) => status)).toEqual([201, 201, 201, 201]);
    await letPass(60);
    expect(await Promise.all(urls.map((url) => browser.me(url)))).toMatchObject(urls.map(() => ({ role: 'admin' })));
  });

  it('an admin who has lost the role makes no token', async () => {
    const { browser, actor, giveRoles } = await adminAt(product);
    giveRoles(['viewer']);
    expect(await makeToken(browser)).toMatchObject({ status: 403, body: { code: 'forbidden' } });
    expect(await last('sessions')).toMatchObject({ type: 'session.role_changed', actor, data: { role: 'viewer' } });
  });

  it('a reader follows the provider within minutes, and an ended session does not come back', async () => {
    const { browser, actor, giveRoles } = await adminAt(product);
    giveRoles(['operator']);
    await letPass(2);
    expect(await browser.me(site.replicaUrl)).toMatchObject({ role: 'operator' });
    giveRoles(undefined);
    await letPass(2);
    expect(await browser.me()).toMatchObject(SIGNED_OUT);
    expect(await last('sessions')).toMatchObject({ type: 'session.ended', data: { of: actor, reason: 'no_role' } });
    giveRoles(['admin']);
    expect(await browser.me()).toMatchObject(SIGNED_OUT);
  });

  it('a disabled person is signed out', async () => {
    const { browser, provider, login } = await adminAt(product);
    provider.behaviour.disabled.add(login);
    expect(await makeToken(browser)).toMatchObject({ status: 401 });
    expect(await browser.me()).toMatchObject(SIGNED_OUT);
  });

  it('an outage stops grants at once and reading after five minutes, and ends no session', async () => {
    const { browser, provider } = await adminAt(product);
    const unreachable = { status: 503, body: { code: 'provider_unreachable' } };
    provider.behaviour.down = '/';
    expect(await makeToken(browser)).toMatchObject(unreachable);
    await letPass(3);
    expect(await browser.me()).toMatchObject({ role: 'admin' });
    await letPass(2);
    expect(await browser.ask('GET', '/api/runs')).toMatchObject(unreachable);
    provider.behaviour.down = undefined;
    expect(await makeToken(browser)).toMatchObject({ status: 201 });
    provider.behaviour.down = '/';
    await letPass(10);
    expect(await browser.ask('POST', '/api/auth/sign-out')).toMatchObject({ status: 200 });
  });

  it("the provider's tokens are not readable in the database", async () => {
    const { provider } = await adminAt(product);
    const rows = await query<{ row: string; bytes: Buffer }>(
      site.database,
      'SELECT s::text AS row, provider_tokens AS bytes FROM sessions s WHERE provider_tokens IS NOT NULL',
    );
    expect(Math.min(rows.length, provider.issued.length)).toBeGreaterThan(0);
    const stored = rows.map(({ row, bytes }) => row + bytes.toString()).join() + JSON.stringify(await last('sessions'));
    expect(provider.issued.filter((token) => stored.includes(token))).toEqual([]);
  });
});

it('asks the provider before every change that needs a role', async () => {
  const { browser, giveRoles } = await adminAt('plain');
  const { paths } = (await browser.ask('GET', '/api/openapi.json')).body;
  const changes = Object.entries<object>(paths).flatMap(([path, operations]) =>
    Object.entries(operations)
      .filter(([method, operation]) => method !== 'get' && ['operator', 'admin'].includes(operation['x-andon-tier']))
      .map(([method]) => [method.toUpperCase(), path.replace(/\{\w+\}/g, 'x')]),
  );
  expect(changes).toContainEqual(['POST', '/api/artifacts/x/purge']);
  for (const [method, path] of changes) {
    giveRoles(['admin']);
    await letPass(2);
    expect(await browser.me()).toMatchObject({ role: 'admin' });
    giveRoles(['viewer']);
    expect([method, path, (await browser.ask(method, path)).status]).toEqual([method, path, 403]);
  }
});

describe("Keycloak's", () => {
  it.each([
    ['for another client', { accessClaims: { azp: 'other' } }],
    ['for another person', { accessClaims: { sub: 'other' } }],
    ['of another issuer', { accessClaims: { iss: 'https://id.example.com' } }],
    ['with a wrong signature', { forgesAccessTokens: true }],
  ])('access token %s gives no role', async (_, behaviour) => {
    expect((await adminAt('keycloak', behaviour)).landing).toMatch(/^\/\?refused=/);
  });

  it('offline tokens are not asked for', async () => {
    const { browser } = await adminAt('keycloak');
    expect(await browser.visit('/api/auth/sign-in')).not.toContain('offline_access');
  });

  it('new refresh token is kept when the rest of a check fails', async () => {
    const { browser, provider } = await adminAt('keycloak');
    provider.behaviour.down = '/me';
    expect(await makeToken(browser)).toMatchObject({ status: 503 });
    provider.behaviour.down = undefined;
    expect(await makeToken(browser)).toMatchObject({ status: 201 });
  });
});

describe('with no refresh token, and roles only in the ID token', () => {
  it('a grant needs a sign-in that was made for it, and a session lasts five minutes', async () => {
    const { browser, login } = await adminAt('entra', { offlineAccess: 'ignored' });
    expect(await makeToken(browser)).toMatchObject({ status: 403, body: { code: 'confirm_role' } });
    await browser.signIn(login, '?confirm=1');
    expect(await makeToken(browser)).toMatchObject({ status: 201 });
    await letPass(2);
    expect(await makeToken(browser)).toMatchObject({ status: 403 });
    expect(await browser.me()).toMatchObject({ role: 'admin' });
    await letPass(3);
    expect(await browser.me()).toMatchObject({ code: 'sign_in_again' });
  });

  it('a provider that refuses offline_access still signs people in', async () => {
    const { browser, login, landing } = await adminAt('entra', { offlineAccess: 'refused' });
    expect(await browser.visit(await browser.logIn(landing, login))).toBe('/');
    expect(await browser.me()).toMatchObject({ role: 'admin' });
  });
});

describe('a change of settings', () => {
  it.each([
    ['roles', { roles: { admin: ['leads'] } }],
    ['roleClaim', { roleClaim: 'groups' }],
    ['clientId', { clientId: 'other' }],
    ['issuer', { issuer: 'https://id.example.com' }],
    ['oidc as a whole', undefined],
  ])('to %s ends sessions for good, though nobody calls before it is changed back', async (_, change) => {
    const { browser, actor } = await adminAt('plain');
    site.configure({ oidc: change && { ...site.provider.settings, ...change } });
    const ended = async () => (await site.events('sessions')).filter(({ data }) => data.of === actor);
    await eventually(async () => (await ended()).length, 10_000);
    site.configure();
    for (const url of [site.url, site.replicaUrl]) expect(await browser.me(url)).toMatchObject(SIGNED_OUT);
    expect(await ended()).toMatchObject([{ actor: 'service:api', data: { reason: 'settings_changed' } }]);
  });

  it('ends none when an editor saves the file in two steps, or with a slip', async () => {
    const { browser } = await adminAt('plain');
    const file = join(site.home, 'config.yaml');
    const text = readFileSync(file);
    for (const begin of [() => writeFileSync(file, ''), () => rmSync(file), () => writeFileSync(file, 'access: [')]) {
      begin();
      const meanwhile = browser.me();
      await sleep(50);
      writeFileSync(file, text);
      expect([await meanwhile, await browser.me()]).toMatchObject([{ role: 'admin' }, { role: 'admin' }]);
    }
  });

  it('ends none when an API starts with an invalid file', async () => {
    const { browser } = await adminAt('plain');
    writeFileSync(join(site.home, 'config.yaml'), 'access: [');
    const started = await start(site.options);
    await browser.me(started.url).finally(() => started.stop());
    expect(await browser.me()).toMatchObject({ role: 'admin' });
  });

  it("to the installation's token ends its sessions and links for good, and no others", async () => {
    const { browser: other } = await adminAt('plain');
    const link = async () => (await site.local.ask('POST', '/api/auth/links', {})).body.path;
    const [browser, spare] = [new Visitor(site.url), await link()];
    await browser.visit(await link());
    await (await start({ ...site.options, token: 'another-token-of-the-installation' })).stop();
    expect(await browser.me()).toMatchObject(SIGNED_OUT);
    expect(await browser.visit(spare)).toBe('/?refused=link_spent');
    expect(await other.me()).toMatchObject({ role: 'admin' });
  });
});

describe('an admin', () => {
  it('lists sessions, and ends one or all of a person', async () => {
    const { browser, actor, login } = await adminAt('plain');
    const [second, other] = [await site.signedIn(login), await site.signedIn('viewer')];
    const listed = await sessionsOf(actor.toUpperCase());
    expect(listed).toMatchObject([1, 2].map(() => ({ actor, role: 'admin', method: 'oidc' })));

    const { id } = listed[1];
    await site.local.ask('DELETE', `${site.replicaUrl}/api/sessions/${id}`);
    expect([await browser.me(), await second.me()]).toMatchObject([SIGNED_OUT, { actor }]);
    const ended = { type: 'session.ended', actor: 'user:local', data: { id, of: actor, reason: 'ended_by_admin' } };
    expect(await last('sessions')).toMatchObject(ended);

    await site.local.ask('DELETE', `/api/sessions?actor=${actor}`);
    expect([await second.me(), await other.me()]).toMatchObject([SIGNED_OUT, { role: 'viewer' }]);
    expect(await sessionsOf(actor)).toEqual([]);
  });

  it.each([
    ['/api/sessions', 400],
    ['/api/sessions?actor=', 400],
    ['/api/sessions?actor=%00', 400],
    ['/api/sessions?actor=user:nobody', 404],
    ['/api/sessions/%00', 400],
    ['/api/sessions/0123456789ab', 404],
    ['/api/tokens', 400],
    ['/api/tokens?createdBy=user:nobody', 404],
  ])('is told that DELETE %s ended nothing', async (path, status) => {
    expect(await site.local.ask('DELETE', path)).toMatchObject({ status });
  });

  it("sees and revokes a person's tokens, with those made through them, even through one that is gone", async () => {
    const { browser, actor } = await adminAt('plain');
    const first = (await makeToken(browser)).body;
    const second = (await makeToken(new Visitor(site.url, first.token))).body;
    const linked = new Visitor(site.url);
    await linked.visit((await new Visitor(site.url, second.token).ask('POST', '/api/auth/links', {})).body.path);
    const third = (await makeToken(linked)).body;
    const unrelated = await site.holderOf('unrelated', 'viewer');
    await site.local.ask('DELETE', `/api/tokens/${first.name}`);

    const { body } = await site.local.ask('GET', `/api/tokens?createdBy=${actor}`);
    expect(body.map(({ name }) => name).sort()).toEqual([second.name, third.name].sort());
    expect(third.creators).toEqual([actor, `token:${first.name}`, `token:${second.name}`]);
    await site.local.ask('DELETE', `/api/tokens?createdBy=${actor}`);
    for (const caller of [linked, ...[second, third].map(({ token }) => new Visitor(site.url, token))])
      expect(await caller.me()).toMatchObject(SIGNED_OUT);
    expect(await sessionsOf(`token:${second.name}`)).toEqual([]);
    expect(await unrelated.me()).toMatchObject({ role: 'viewer' });
    expect((await site.events('tokens')).slice(-2)).toMatchObject(
      [1, 2].map(() => ({ type: 'token.revoked', actor: 'user:local' })),
    );
  });

  it('ends a session while the engine is away, and the log has it once the engine is back', async () => {
    const { browser, actor } = await adminAt('plain');
    await site.withoutEngine(async () => {
      expect(await site.local.ask('DELETE', `/api/sessions?actor=${actor}`)).toMatchObject({ status: 503 });
      expect(await browser.me()).toMatchObject(SIGNED_OUT);
    });
    await eventually(async () => (await last('sessions')).data.of === actor);
    expect(await last('sessions')).toMatchObject({ type: 'session.ended', actor: 'user:local' });
  });
});

describe('a request that is under way', () => {
  it('gets no event from after its session ended', async () => {
    const { browser } = await adminAt('plain');
    const { position } = (await browser.ask('GET', '/api/console/tally')).body;
    const waiting = browser.ask('GET', `/api/events?after=${position}&waitMs=20000`);
    await browser.me();
    await browser.ask('POST', '/api/auth/sign-out');
    expect(await waiting).toMatchObject({ status: 401 });
  });

  it('changes nothing if its token is revoked before its body arrives', async () => {
    const holder = await site.holderOf('slow', 'admin');
    async function* body() {
      yield Buffer.from('{');
      await holder.me();
      await site.local.ask('DELETE', '/api/tokens/slow');
      yield Buffer.from(`"value":"${'x'.repeat(20)}"}`);
    }
    const headers = { authorization: `Bearer ${holder.token}`, 'content-type': 'application/json' };
    const request = { method: 'PUT', headers, body: body(), duplex: 'half' } as unknown as RequestInit;
    expect((await fetch(`${site.url}/api/credentials/GITEA_TOKEN`, request)).status).toBe(401);
  });

  it('is cut short if it is a download', async () => {
    const holder = await site.holderOf('reader', 'operator');
    const headers = { authorization: `Bearer ${holder.token}`, 'content-type': 'application/octet-stream' };
    const stored = await fetch(`${site.url}/api/artifacts`, { method: 'POST', headers, body: Buffer.alloc(2 ** 26) });
    const download = await fetch(`${site.url}/api/artifacts/${(await stored.json()).hash}`, { headers });
    await site.local.ask('DELETE', '/api/tokens/reader');
    const slowly = new WritableStream({ write: () => sleep(10) });
    await expect(download.body!.pipeTo(slowly)).rejects.toThrow('terminated');
  });
});
