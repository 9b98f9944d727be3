import { configSchema } from '@andon/settings';
import { actorOf, roleOf } from './claims';

const settingsWith = (more: object = {}) =>
  configSchema.parse({ access: { oidc: { issuer: 'https://id.example.com', clientId: 'andon', ...more } } }).access
    .oidc!;

it.each(
  [undefined, null, '', [], ['Admin'], 'administrator', 'not admin', { admin: true }, true, [['admin']]].map(
    (roles) => [roles],
  ),
)('finds no role in %j', (roles) => expect(roleOf({ sub: 'a', roles }, settingsWith())).toBeUndefined());

it.each([
  ['roles', { roles: 'viewer' }, 'viewer'],
  ['roles', { roles: ['admin', 'staff', 'viewer'] }, 'admin'],
  ['realm_access.roles', { realm_access: { roles: ['operator'] } }, 'operator'],
  ['https://example.com/roles', { 'https://example.com/roles': ['operator'] }, 'operator'],
  ['groups', { roles: ['admin'] }, undefined],
])('reads %s of %j as %s', (roleClaim, claims, role) => {
  expect(roleOf({ sub: 'a', ...claims }, settingsWith({ roleClaim }))).toBe(role);
});

it("drops a role's own name once other values are given for it", () => {
  expect(roleOf({ sub: 'a', roles: ['admin'] }, settingsWith({ roles: { admin: ['leads'] } }))).toBeUndefined();
});

it.each([
  [{ sub: 'a', email: 'a@example.com', email_verified: true }, 'user:a@example.com'],
  [{ sub: 'a', email: 'b@example.com' }, 'user:id:a'],
  [{ sub: 'local', email: 'local', email_verified: true }, 'user:id:local'],
  [{ sub: 'a', preferred_username: 'b@example.com' }, 'user:id:a'],
  [{ sub: 'a', tid: 't', email: 'b@example.com' }, 'user:id:a'],
  [{ sub: 'a', tid: 't', preferred_username: 'local' }, 'user:id:a'],
  [{ sub: 'a', tid: 't', email: 'b@example.com', preferred_username: 'a@example.com' }, 'user:a@example.com'],
  [{ sub: 'a', tid: 't', upn: 'a@example.com' }, 'user:a@example.com'],
  [{ sub: 'a', tid: 't', email: 'a@example.com', xms_edov: true }, 'user:a@example.com'],
  [{ sub: 'a', tid: 't', iss: 'ours', idp: 'other', preferred_username: 'b@example.com' }, 'user:guest:b@example.com'],
  [{ sub: 'a\nb' }, 'user:id:a%0Ab'],
])('lets %j pass for nobody else', (claims, actor) => expect(actorOf(claims)).toBe(actor));

it('takes no provider that is reached in the clear', () => {
  for (const issuer of ['http://id.example.com', 'http://localhost.example.com'])
    expect(() => settingsWith({ issuer })).toThrow('https');
});
