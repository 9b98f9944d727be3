import { startCompanyProxy, type CompanyProxy } from '@andon/testing';
import { once } from 'node:events';
import { createServer, get as getPlain } from 'node:http';
import { get as getSecure } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { proxiedFetch, proxyAgentFor, proxyVariables } from './outgoing';

let proxy: CompanyProxy;
let port: number;
const server = createServer(({ url }, response) =>
  url === '/moved' ? response.writeHead(302, { location: `http://logs.invalid:${port}/` }).end() : response.end('here'),
);
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  ({ port } = server.address() as AddressInfo);
});
beforeEach(async () => void (proxy = await startCompanyProxy()));
afterEach(() => proxy.close());
afterAll(() => void (server.close(), server.closeAllConnections()));

const byFetch = async (url: string, env: NodeJS.ProcessEnv) => (await proxiedFetch(env)(url)).text();
async function byAgent(url: string, env: NodeJS.ProcessEnv) {
  const agent = await proxyAgentFor(new URL(url), env);
  const [response] = await once((url.startsWith('https') ? getSecure : getPlain)(url, { agent }), 'response');
  return text(response);
}

describe.each([
  ['fetch', byFetch],
  ['node:http', byAgent],
])('a call by %s', (_name, call) => {
  it('needs no variable', async () => expect(await call(`http://127.0.0.1:${port}/`, {})).toBe('here'));

  it.each(['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY'])('asks %s for a tunnel', async (name) => {
    await call('https://forge.invalid/', { [name]: proxy.url }).catch(() => undefined);
    expect(proxy.seen).toEqual(['CONNECT forge.invalid:443']);
  });

  it('takes a proxy with a login and no scheme', async () => {
    const url = `http://forge.invalid:${port}/`;
    expect(await call(url, { HTTP_PROXY: proxy.url.replace('http://', 'me:p%40ss@') })).toBe('here');
    expect([proxy.seen, proxy.logins]).toEqual([[`GET ${url}`], [`Basic ${btoa('me:p@ss')}`]]);
  });

  it('goes straight to this machine', async () => {
    for (const host of ['127.0.0.1', 'localhost'])
      expect(await call(`http://${host}:${port}/`, { http_proxy: proxy.url })).toBe('here');
    expect(proxy.seen).toEqual([]);
  });
});

it('judges the target of a redirect by itself', async () => {
  expect(await byFetch(`http://127.0.0.1:${port}/moved`, { http_proxy: proxy.url })).toBe('here');
  expect(proxy.seen).toEqual([`GET http://logs.invalid:${port}/`]);
});

it.each([
  [{ NO_PROXY: 'other.invalid, .corp.invalid' }, false],
  [{ no_proxy: '*.CORP.invalid' }, false],
  [{ NO_PROXY: 'localhost,*' }, false],
  [{ NO_PROXY: 'orp.invalid,git.corp.invalid:8443' }, true],
])('under %j, takes the proxy: %s', async (variables, isProxied) => {
  const agent = await proxyAgentFor(new URL('https://git.corp.invalid'), { HTTPS_PROXY: proxy.url, ...variables });
  expect(agent !== undefined).toBe(isProxied);
});

it('spells the variables so that every program reads them alike', () => {
  const [url, direct] = ['http://proxy.invalid', '.corp.invalid,localhost,127.0.0.1,::1'];
  expect(proxyVariables({ HTTP_PROXY: url, NO_PROXY: '*.corp.invalid' })).toEqual({
    ...{ http_proxy: url, HTTP_PROXY: url, https_proxy: url, HTTPS_PROXY: url, no_proxy: direct, NO_PROXY: direct },
  });
  expect(proxyVariables({ no_proxy: '*' })).toEqual({ no_proxy: '*', NO_PROXY: '*' });
});
