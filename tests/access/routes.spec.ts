import { start } from '@andon/api';
import { query } from '@andon/store/testing';
import { Controller, Get } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { z } from 'zod';
import { AccessModule } from '../../services/api/src/access/access.module';
import { digestOf } from '../../services/api/src/access/bearer-secret';
import { Route } from '../../services/api/src/http/route';
import { createInstallation, type Installation } from './installation';
import { Visitor } from './visitor';

// What may answer without a credential is stated here, and not taken from the API's word.
const PUBLIC = /^GET \/api\/(health|ready|openapi\.json|auth\/(methods|sign-in|callback|link))$/;
const SIGNED = /^(POST \/api\/webhooks|GET \/api\/evidence)\//;
const ADMIN_ONLY =
  /^\w+ \/api\/(credentials|tokens|sessions)\b|^POST \/api\/audit\/|\/purge$|^(?!GET)\w+ \/api\/library\/(definition|imports)/;
const VIEWER_MAY = /^GET |^POST \/api\/auth\/(links|sign-out)$/;
const TIERS_OF = { viewer: ['viewer'], operator: ['viewer', 'operator'], admin: ['viewer', 'operator', 'admin'] };

let site: Installation;
let routes: { name: string; method: string; path: string; tier: string }[];

beforeAll(async () => {
  site = await createInstallation();
  site.configure({ requestsPerMinute: { anonymous: 100_000 } });
  const { paths } = (await new Visitor(site.url).ask('GET', '/api/openapi.json')).body;
  routes = Object.entries<object>(paths)
    .flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, operation]) => ({
        name: `${method.toUpperCase()} ${path}`,
        method: method.toUpperCase(),
        path: path.replace(/\{[^}]+\}/g, 'x'),
        tier: operation['x-andon-tier'],
      })),
    )
    // Signing out ends the walk of a session.
    .sort((a, b) => Number(a.path.endsWith('sign-out')) - Number(b.path.endsWith('sign-out')));
});
afterAll(() => site.close());

/** Expects of every route what `closed` says of its tier, unless it is public or takes a signature. */
async function walk(visitor: Visitor, closed: (tier: string, method: string) => string) {
  const [met, expected]: Record<string, string>[] = [{}, {}];
  for (const { name, method, path, tier } of routes) {
    const { status, body } = await visitor.ask(method, path);
    if (SIGNED.test(name)) [met[name], expected[name]] = [`${Math.floor(status / 100)}xx`, '4xx'];
    else {
      met[name] = [401, 403, 421, 429, 500].includes(status) ? `${status} ${body?.code}` : 'let in';
      expected[name] = PUBLIC.test(name) ? 'let in' : closed(tier, method);
    }
  }
  expect(met).toEqual(expected);
}

it('opens only health checks, its description, sign-in and signed routes', () => {
  expect(routes.map(({ name }) => name)).toEqual(expect.arrayContaining(['POST /api/runs', 'GET /api/credentials']));
  const open = routes.filter(({ tier }) => tier === 'open');
  expect(open).toEqual(routes.filter(({ name }) => PUBLIC.test(name) || SIGNED.test(name)));
});

it('lets a viewer change nothing, and keeps credentials, tokens, signing, purges and the library to admins', () => {
  expect(routes.filter(({ name, tier }) => tier === 'viewer' && !VIEWER_MAY.test(name))).toEqual([]);
  expect(routes.filter(({ name, tier }) => ADMIN_ONLY.test(name) && tier !== 'admin')).toEqual([]);
});

describe('every route', () => {
  it.each([undefined, '', 'wrong', `andon_token_${'0'.repeat(64)}`])('refuses nobody, with the token %p', (token) =>
    walk(new Visitor(site.url, token), () => '401 unauthorized'),
  );

  it.each(['guest', 'owner'])('refuses %s, to whom the provider gives no role of ours', async (login) => {
    await walk(await site.signedIn(login), () => '401 unauthorized');
  });

  it.each(['', 'owner'])('refuses a token whose stored role is %p', async (role) => {
    const holder = await site.holderOf(`stray${role}`, 'admin');
    await query(site.database, 'UPDATE api_tokens SET role = $1 WHERE name = $2', [role, `stray${role}`]);
    await walk(holder, () => '403 forbidden');
  });

  describe.each(Object.entries(TIERS_OF))('holds the %s to its tiers', (role, tiers) => {
    const closed = (tier: string) => (tiers.includes(tier) ? 'let in' : '403 forbidden');
    it('with a token', async () => walk(await site.holderOf(role, role), closed));
    it('with a session', async () => walk(await site.signedIn(role), closed));
  });

  it("refuses an admin's cookie, which other ports get too, with any CSRF token but its own", async () => {
    const [admin, other] = [await site.signedIn('admin'), await site.signedIn('admin')];
    const [cookie] = admin.cookies.values();
    for (const csrfToken of [undefined, cookie, digestOf(`csrf ${cookie}`), other.csrfToken]) {
      await walk(Object.assign(new Visitor(site.url), { cookies: admin.cookies, csrfToken }), () => '401 unauthorized');
    }
    for (const secret of [cookie, admin.csrfToken]) await walk(new Visitor(site.url, secret), () => '401 unauthorized');
    expect(await admin.me()).toMatchObject({ role: 'admin' });
  });
});

describe('input', () => {
  it.each([
    ['POST', '/api/tokens', { name: 'ci', role: 'admin', days: 0 }, /^days: /],
    ['POST', '/api/tokens', undefined, /^request: /],
    ['GET', '/api/runs?limit=many', undefined, /^limit: /],
    ['DELETE', '/api/sessions/nobody', undefined, /^id: must be 12 hex digits/],
  ])('to %s %s with %j is refused with the field at fault', async (method, path, body, message) => {
    expect(await site.local.ask(method, path, body)).toMatchObject({
      status: 400,
      body: { code: 'bad_request', message: expect.stringMatching(message) },
    });
  });

  it('is described by the schema that checks it', async () => {
    const { get, post } = (await site.local.ask('GET', '/api/openapi.json')).body.paths['/api/tokens'];
    expect(get.parameters).toMatchObject([{ name: 'createdBy', in: 'query' }]);
    expect(post.requestBody.content['application/json'].schema.required).toEqual(['name', 'role']);
  });
});

describe('the API refuses to start with', () => {
  async function startWith(part: 'controllers' | 'providers', added: object) {
    const declared: object[] = Reflect.getMetadata(part, AccessModule);
    declared.push(added);
    return start(site.options).finally(() => declared.pop());
  }

  @Controller('api')
  class Bare {
    @Get('stray')
    stray() {}
  }

  @Controller('api')
  class Misspelt {
    @Get('stray')
    @Route({ tier: 'Admin' as 'admin', summary: 'Stray', reply: z.object({}) })
    stray() {}
  }

  @Controller('api')
  class Heir extends Bare {}

  it.each([
    ['a handler without a tier', Bare],
    ['an unknown tier', Misspelt],
    ['an inherited handler without a tier', Heir],
  ])('%s', async (_, controller) => {
    await expect(startWith('controllers', controller)).rejects.toThrow(/stray"? declares no tier/);
  });

  it('a route that was given straight to Express', async () => {
    const useFactory = ({ httpAdapter }: HttpAdapterHost) => void httpAdapter.get('/api/stray', () => undefined);
    await expect(startWith('providers', { provide: 'stray', inject: [HttpAdapterHost], useFactory })).rejects.toThrow(
      '"get /api/stray" declares no tier',
    );
  });
});
