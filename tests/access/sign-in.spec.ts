import { query } from '@andon/store/testing';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInstallation, type Installation } from './installation';
import { Visitor } from './visitor';

let site: Installation;
beforeAll(async () => (site = await createInstallation()));
afterEach(() => site.configure());
afterAll(() => site.close());

const SIGNED_OUT = { code: 'unauthorized' };
const last = async (stream: string) => (await site.events(stream)).at(-1);
const linkOf = async (holder: Visitor, next?: string) =>
  (await holder.ask('POST', '/api/auth/links', { next })).body.path as string;

describe('through the identity provider', () => {
  const begin = async (login: string) => {
    const browser = new Visitor(site.url);
    return { browser, back: new URL(await browser.logIn(await browser.visit('/api/auth/sign-in'), login)) };
  };

  it('signs a person in with PKCE, records it, and lands where they were going', async () => {
    const browser = new Visitor(site.url);
    expect(await browser.visit('/api/auth/sign-in')).toContain('code_challenge_method=S256');
    expect(await browser.signIn('operator', '?next=/runs%3Fq=a%26b')).toBe('/runs?q=a&b');
    const actor = 'user:operator@example.com';
    expect(await browser.me()).toMatchObject({ actor, name: 'Test operator', role: 'operator' });
    expect(await last('sessions')).toMatchObject({ type: 'session.started', actor, data: { role: 'operator' } });
  });

  it('signs a person in on the way when they follow a link into the API', async () => {
    const [browser, path, page] = [new Visitor(site.url), '/api/runs?limit=1&prefix=a', { accept: 'text/html,*/*' }];
    const provider = await browser.visit(await browser.visit(path, page));
    expect(await browser.visit(await browser.logIn(provider, 'viewer'))).toBe(path);
    expect(await browser.ask('GET', path)).toMatchObject({ status: 200 });
    site.configure({ oidc: undefined });
    expect(await new Visitor(site.url).ask('GET', path, undefined, page)).toMatchObject({ status: 401 });
  });

  it('begins on one replica, ends on another, and signs out of both', async () => {
    const publicUrl = site.url;
    site.configure({}, { publicUrl });
    const { browser, back } = await begin('viewer');
    expect(await browser.visit(site.replicaUrl + back.pathname + back.search)).toBe('/');
    const copied = new Map(browser.cookies);
    expect(await browser.ask('POST', `${site.replicaUrl}/api/auth/sign-out`)).toMatchObject({ status: 200 });
    expect(
      await Object.assign(new Visitor(site.url), { cookies: copied, csrfToken: browser.csrfToken }).me(),
    ).toMatchObject(SIGNED_OUT);
    expect(await last('sessions')).toMatchObject({ type: 'session.ended', actor: 'user:viewer@example.com' });
  });

  it.each(['guest', 'owner'])('refuses %s, who has no role of ours, and records that', async (login) => {
    const browser = new Visitor(site.url);
    expect(await browser.signIn(login)).toBe('/?refused=no_role');
    expect(browser.cookies.size).toBe(0);
    expect(await last('sessions')).toMatchObject({ type: 'session.refused', actor: `user:${login}@example.com` });
  });

  it('takes roles from a configured claim, and ends the sessions that the old rules let in', async () => {
    const earlier = await site.signedIn('admin');
    site.provider.people.dev = { realm_access: { roles: ['staff', 'developers'] } };
    const rules = { roleClaim: 'realm_access.roles', roles: { operator: ['developers'] } };
    site.configure({ oidc: { ...site.provider.settings, ...rules } });
    expect(await (await site.signedIn('dev')).me()).toMatchObject({ actor: 'user:id:dev', role: 'operator' });
    expect(await earlier.me()).toMatchObject(SIGNED_OUT);
  });

  it("accepts the provider's answer only once, unchanged, and in the browser that asked", async () => {
    const [own, other] = [await begin('admin'), await begin('admin')];
    expect(await new Visitor(site.url).visit(own.back.href)).toBe('/?refused=sign_in_expired');
    expect(await other.browser.visit(own.back.href)).toBe('/?refused=sign_in_expired');
    other.back.searchParams.set('code', own.back.searchParams.get('code')!);
    expect(await other.browser.visit(other.back.href)).toBe('/?refused=provider_failed');

    const { browser, back } = await begin('admin');
    const copied = new Map(browser.cookies);
    expect(await browser.visit(back.href)).toBe('/');
    const again = Object.assign(new Visitor(site.url), { cookies: copied });
    expect(await again.visit(back.href)).toBe('/?refused=provider_failed');
  });

  it('says when the person declines, the provider is not found, or there is none', async () => {
    const browser = new Visitor(site.url);
    expect(await browser.signIn('')).toBe('/?refused=provider_refused');
    site.configure({ oidc: { ...site.provider.settings, issuer: `${site.provider.issuer}/elsewhere` } });
    expect(await browser.visit('/api/auth/sign-in')).toBe('/?refused=provider_failed');
    site.configure({ oidc: undefined });
    expect(await browser.visit('/api/auth/sign-in')).toBe('/?refused=no_provider');
    expect((await browser.ask('GET', '/api/auth/methods')).body.oidc).toBe(false);
  });

  it.each(['//example.com', '/\\example.com', '/\t/example.com', 'https://example.com'])(
    'never lands on %j',
    async (next) => {
      expect(await new Visitor(site.url).signIn('viewer', `?next=${encodeURIComponent(next)}`)).toBe('/');
      expect(await site.local.ask('POST', '/api/auth/links', { next })).toMatchObject({ status: 400 });
    },
  );

  it('moves to the public address first, and sets a secure cookie there', async () => {
    site.configure({}, { publicUrl: 'https://andon.example.com' });
    const browser = new Visitor(site.url);
    expect(await browser.visit('/api/auth/sign-in')).toMatch(/^https:\/\/andon\.example\.com\/api\/auth\/sign-in/);
    const host = { host: 'andon.example.com' };
    const back = new URL(await browser.logIn(await browser.visit('/api/auth/sign-in', host), 'viewer'));
    const { headers } = await browser.ask('GET', back.pathname + back.search, undefined, host);
    expect(headers['set-cookie']?.at(-1)).toMatch(/^__Host-andon_\w+_session=.*HttpOnly; Secure; SameSite=Lax/);
  });

  it('ends a session when its time is up', async () => {
    site.configure({ sessionHours: 2 });
    const browser = await site.signedIn('viewer');
    expect((Date.parse((await browser.me()).expiresAt) - Date.now()) / 3_600_000).toBeCloseTo(2, 1);
    await query(site.database, "UPDATE sessions SET expires_at = expires_at - interval '2 hours'");
    expect(await browser.me()).toMatchObject(SIGNED_OUT);
  });
});

describe('a link', () => {
  it('signs in one browser of several, at any replica, and is not used up by a look', async () => {
    const path = await linkOf(site.local, '/fleet');
    await new Visitor(site.url).ask('HEAD', path);
    const browsers = [site.url, site.replicaUrl, site.url, site.replicaUrl].map((url) => new Visitor(url));
    const landings = await Promise.all(browsers.map((browser) => browser.visit(path)));
    expect(landings.toSorted()).toEqual([...Array(3).fill('/?refused=link_spent'), '/fleet']);
    expect(await browsers[landings.indexOf('/fleet')].me()).toMatchObject({ actor: 'user:local', role: 'admin' });
  });

  it('is refused when it is empty or ten minutes old, and is no token', async () => {
    const path = await linkOf(site.local);
    expect(await new Visitor(site.url, path.split('=')[1]).me()).toMatchObject(SIGNED_OUT);
    await query(site.database, "UPDATE sign_in_links SET expires_at = expires_at - interval '10 minutes'");
    for (const tried of [path, '/api/auth/link', '/api/auth/link?code=', '/api/auth/link?code=%00&code=b'])
      expect(await new Visitor(site.url).visit(tried)).toBe('/?refused=link_spent');
  });

  it('cannot be made by a session, which would then never end', async () => {
    expect(await (await site.signedIn('admin')).ask('POST', '/api/auth/links', {})).toMatchObject({ status: 409 });
  });
});

describe('a token', () => {
  it('works at every replica until it is revoked, and takes its links and sessions with it', async () => {
    const admin = await site.signedIn('admin');
    const { token } = (await admin.ask('POST', '/api/tokens', { name: 'ci', role: 'viewer' })).body;
    const [holder, browser] = [new Visitor(site.replicaUrl, token), new Visitor(site.url)];
    await browser.visit(await linkOf(holder));
    const spare = await linkOf(holder);
    for (const caller of [holder, browser])
      expect(await caller.me()).toMatchObject({ actor: 'token:ci', role: 'viewer' });
    const { body } = await admin.ask('GET', '/api/tokens');
    expect(body).toMatchObject([{ name: 'ci', state: 'active', lastUsedAt: expect.any(String) }]);

    const kept = await query(
      site.database,
      'SELECT t::text FROM api_tokens t UNION SELECT s::text FROM sessions s UNION SELECT l::text FROM sign_in_links l',
    );
    for (const secret of [token.slice(-64), spare.slice(-64), browser.csrfToken!, ...browser.cookies.values()])
      expect(JSON.stringify([body, kept, await site.events('tokens')])).not.toContain(secret);

    await admin.ask('DELETE', '/api/tokens/ci');
    for (const caller of [holder, browser]) expect(await caller.me()).toMatchObject(SIGNED_OUT);
    expect(await browser.visit(spare)).toBe('/?refused=link_spent');
    expect(await site.events('tokens')).toMatchObject(
      ['token.created', 'token.revoked'].map((type) => ({
        type,
        actor: 'user:admin@example.com',
        data: { name: 'ci' },
      })),
    );
  });

  it('expires', async () => {
    const holder = await site.holderOf('old', 'admin');
    await query(site.database, "UPDATE api_tokens SET expires_at = expires_at - interval '2160 hours'");
    expect(await holder.me()).toMatchObject(SIGNED_OUT);
  });

  it.each([
    [{}, 400],
    [{ name: 'a b', role: 'viewer' }, 400],
    [{ name: 'a', role: 'owner' }, 400],
    [{ name: 'a', role: 'viewer', days: 0 }, 400],
  ])('is not made from %j', async (body, status) => {
    expect(await site.local.ask('POST', '/api/tokens', body)).toMatchObject({ status });
  });
});

it('grants nothing that the log would lack, and still revokes, while the engine is away', async () => {
  const [leaked, path] = [await site.holderOf('leaked', 'admin'), await linkOf(site.local)];
  expect(await leaked.ask('POST', '/api/tokens', { name: 'leaked', role: 'viewer' })).toMatchObject({ status: 409 });
  await site.withoutEngine(async () => {
    expect(await new Visitor(site.url).visit(path)).toBe('/?refused=not_recorded');
    expect(await leaked.ask('POST', '/api/auth/links', {})).toMatchObject({ status: 503 });
    expect(await leaked.ask('POST', '/api/tokens', { name: 'spare', role: 'admin' })).toMatchObject({ status: 503 });
    expect(await leaked.ask('PUT', '/api/credentials/GITEA_TOKEN', { value: 'x'.repeat(20) })).toMatchObject({
      status: 503,
    });
    expect(await site.local.ask('DELETE', '/api/tokens/leaked')).toMatchObject({ status: 503 });
    expect(await leaked.me()).toMatchObject(SIGNED_OUT);
  });
  const granted = "SELECT name FROM api_tokens WHERE name = 'spare' UNION SELECT name FROM credentials";
  expect(await query(site.database, granted)).toEqual([]);
  await site.local.ask('DELETE', '/api/tokens/leaked');
  expect(await last('tokens')).toMatchObject({ type: 'token.revoked', data: { name: 'leaked' } });
});

describe('the front door', () => {
  const statusAt = async (host: string, path = '/api/auth/me') =>
    (await site.local.ask('GET', path, undefined, { host, 'x-forwarded-host': 'localhost' })).status;

  it('answers only to its own names, even with a token', async () => {
    site.configure({ allowedHosts: ['API'], trustedProxies: 1 }, { publicUrl: 'https://andon.example.com' });
    for (const host of ['localhost:1', '[::1]:80', '10.0.0.7', 'api:8080', 'Andon.example.com'])
      expect([host, await statusAt(host)]).toEqual([host, 200]);
    for (const host of [' ', 'example.com', '127.0.0.1.example.com', 'localhost:1@example.com', 'x.andon.example.com'])
      expect([host, await statusAt(host), await statusAt(host, '/')]).toEqual([host, 421, 421]);
  });

  it('keeps its settings while config.yaml is invalid', async () => {
    site.configure({ allowedHosts: ['api'] });
    expect(await statusAt('api')).toBe(200);
    writeFileSync(join(site.home, 'config.yaml'), 'access: [');
    expect([await statusAt('api'), await statusAt('other')]).toEqual([200, 421]);
  });

  it("refuses another session's CSRF token, and the right one from another origin", async () => {
    const [own, other] = [await site.signedIn('viewer'), await site.signedIn('viewer')];
    const signOut = async (headers: Record<string, string>) =>
      (await own.ask('POST', '/api/auth/sign-out', {}, headers)).body;
    expect(await signOut({ 'x-andon-csrf': other.csrfToken! })).toMatchObject(SIGNED_OUT);
    expect(await signOut({ origin: site.replicaUrl })).toMatchObject({ code: 'csrf' });
    expect(await signOut({ origin: site.url })).toEqual({ ok: true });
  });

  it.each(['/', '/api/health', '/api/runs'])('sends a strict policy with %s', async (path) => {
    const { headers } = await new Visitor(site.url).ask('GET', path);
    expect(headers['content-security-policy']).toMatch(/^default-src 'none';.*script-src 'self';/);
    expect(headers['content-security-policy']).toContain("frame-ancestors 'none'");
    expect(headers['content-security-policy']).toContain("require-trusted-types-for 'script';trusted-types 'none'");
    expect(headers['content-security-policy']).not.toMatch(/unsafe|\*/);
    expect(headers['x-content-type-options']).toBe('nosniff');
    expect(headers).not.toHaveProperty('access-control-allow-origin');
  });

  it('refuses a stranger before it reads the body', async () => {
    const promised = { 'content-type': 'application/json', 'content-length': '4000000' };
    expect(await new Visitor(site.url).ask('POST', '/api/runs', '{', promised)).toMatchObject({ status: 401 });
    expect(await new Visitor(site.url).ask('GET', '/api/health', '{', promised)).toMatchObject({ status: 400 });
  });

  it('limits each stranger and each token, and lets no flood lock the others out', async () => {
    const holder = await site.holderOf('busy', 'viewer');
    site.configure({ trustedProxies: 1, requestsPerMinute: { anonymous: 2, signedIn: 4 } });
    const from = (address: string) => ({ 'x-forwarded-for': address });
    const statuses = async (visitor: Visitor, times: number, path = '/api/auth/me', address = '192.0.2.1') => {
      const met = [];
      while (met.length < times) met.push((await visitor.ask('GET', path, undefined, from(address))).status);
      return met;
    };
    const stranger = new Visitor(site.url, 'wrong');
    expect(await statuses(stranger, 3)).toEqual([401, 401, 429]);
    expect(await stranger.ask('GET', '/api/runs', undefined, from('192.0.2.9, 192.0.2.1'))).toMatchObject({
      headers: { 'retry-after': expect.stringMatching(/^\d+$/) },
      body: { code: 'rate_limited', message: expect.stringMatching(/Wait \d+ seconds/) },
    });
    expect(await statuses(stranger, 1, '/api/auth/me', '192.0.2.2')).toEqual([401]);
    expect(await statuses(stranger, 3, '/api/health')).toEqual([200, 200, 429]);
    expect(await statuses(holder, 5)).toEqual([200, 200, 200, 200, 429]);
  });
});
