import { whyForbidden } from './addresses';
import { routeTo, type Rules } from './policy';
import { authorizationFor } from './tokens';
import { upstreamFor } from './upstream';

// Nothing here opens a connection or asks a name server.

describe('the address rule', () => {
  const own = ['192.168.7.2', '2001:db8::2'];

  it.each([
    ...['127.0.0.1', '127.9.9.9', '0.0.0.0', '::', '::1', '::ffff:127.0.0.1', '::ffff:7f00:1'].map((at) => [at, 'own']),
    ...[...own, '::ffff:192.168.7.2'].map((at) => [at, 'own']),
    ...['169.254.0.1', '::ffff:169.254.0.1', '64:ff9b::a9fe:1', 'fe80::1', 'febf::1'].map((at) => [at, 'link-local']),
    ['fd00:ec2::1', 'metadata'],
    ['224.0.0.1', 'multicast'],
  ])('refuses %s', (address, kind) => expect(whyForbidden(address, own)).toContain(kind));

  it.each(['198.51.100.7', '::ffff:198.51.100.7', '192.168.7.3', '10.0.0.1', '2001:db8::3'])('allows %s', (address) =>
    expect(whyForbidden(address, own)).toBeUndefined(),
  );
});

describe('a route', () => {
  const changed = (...hosts: string[]) => ({ policy: { tree: 'changed' as const, hosts } });
  const at =
    (...addresses: string[]) =>
    async () =>
      addresses.map((address) => ({ address, family: 4 }));
  const route = (url: string, rules: Partial<Rules> = {}) =>
    routeTo(new URL(url), {
      ...{ policy: { tree: 'base' }, registries: [], setupHosts: [], upstream: {}, resolve: at('198.51.100.7') },
      ...rules,
    });

  it('is refused for a changed tree before the name is looked up', async () => {
    const resolve = () => Promise.reject(new Error('looked up'));
    expect(await route('https://new.example/', { ...changed(), resolve })).toEqual({
      refusal: expect.stringMatching(/add "new\.example" to `sandbox\.setupHosts`/),
    });
  });

  it.each<[string, Partial<Rules>]>([
    ['https://new.example/', {}],
    ['https://Used.example./', changed('used.example')],
    ['https://a.cdn.example/', { ...changed(), setupHosts: ['*.cdn.example'] }],
    ['http://own.example:81/', { ...changed(), setupHosts: ['own.example'], resolve: at('127.0.0.1') }],
    ['http://own.example:81/', { registries: [new URL('http://own.example:81/a')], resolve: at('127.0.0.1') }],
  ])('leads to %s under %j', async (url, rules) => expect(await route(url, rules)).toHaveProperty('addresses'));

  it.each<[string, Partial<Rules>]>([
    ['https://two.example/', { resolve: at('198.51.100.7', '127.0.0.1') }],
    ['https://used.example/', { ...changed('used.example'), resolve: at('127.0.0.1') }],
    ['https://used.example:82/', changed('used.example:81')],
    ['https://notcdn.example/', { ...changed(), setupHosts: ['*.cdn.example'] }],
    ['https://a.cdn.example/', { setupHosts: ['*.cdn.example'], resolve: at('127.0.0.1') }],
    ['http://own.example:82/', { registries: [new URL('http://own.example:81')], resolve: at('127.0.0.1') }],
    ['http://own.example/', { upstream: { http_proxy: 'proxy.example' }, resolve: at('127.0.0.1') }],
  ])('does not lead to %s under %j', async (url, rules) => expect(await route(url, rules)).toHaveProperty('refusal'));
});

describe("the host's proxy", () => {
  const upstream = { https_proxy: 'proxy.example:3128', no_proxy: '.inner.example, 10.0.0.0/8' };

  it.each([
    ['https://outer.example', 'proxy.example:3128'],
    ['https://a.inner.example', undefined],
    ['https://10.1.2.3', undefined],
    ['https://localhost', undefined],
    ['http://outer.example', undefined],
  ])('for %s is %s', (url, host) => expect(upstreamFor(new URL(url), upstream)?.host).toBe(host));

  it('is refused without being quoted when it speaks SOCKS', () => {
    const ask = () => upstreamFor(new URL('https://a.example'), { all_proxy: 'socks5://me:planted@proxy.example' });
    expect(ask).toThrow(/^(?!.*planted).*not an http or https URL/);
  });
});

describe('a token', () => {
  const credentials = [
    { prefix: new URL('https://r.example/team'), authorization: 'team' },
    { prefix: new URL('https://r.example/team/inner/'), authorization: 'inner' },
  ];

  it.each([
    ['GET', 'https://r.example/team', 'team'],
    ['HEAD', 'https://r.example:443/team/@a%2fb', 'team'],
    ['GET', 'https://r.example/team/inner/a', 'inner'],
    ...['PUT', 'POST', 'DELETE', 'TRACE'].map((method) => [method, 'https://r.example/team/a', undefined]),
    ...['teamwork', 'team/../b', 'team/%2e%2e/b', 'team/..%2fb', 'team/..;/b', 'team/%252e%252e/b', ''].map((path) => [
      'GET',
      `https://r.example/${path}`,
      undefined,
    ]),
    ...['http://r.example', 'https://r.example:8443', 'https://r.example.net'].map((at) => [
      'GET',
      `${at}/team/a`,
      undefined,
    ]),
  ])('for %s %s is %s', (method, url, expected) =>
    expect(authorizationFor(method!, new URL(url!), credentials)).toBe(expected),
  );
});
