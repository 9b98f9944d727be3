import type { SandboxSettings } from '@andon/settings';
import { temporaryFolder, writeFiles } from '@andon/testing';
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { certify } from '../../../egress/src/authority';
import { stepIn } from '../../test/fixture';
import { SANDBOX_ADAPTERS } from '../adapters/adapters';
import type { NetworkPolicy } from '../index';

describe.each(SANDBOX_ADAPTERS)('$name', (adapter) => {
  const createStep = (settings?, hostEnv?) => stepIn(adapter, settings, hostEnv);
  const TOKEN = 'planted-token-77c1e0';
  const BASE = { tree: 'base' } as const;
  const CHANGED = { tree: 'changed', hosts: [] } as const;

  const servers: Server[] = [];
  afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

  async function serve(answer: RequestListener = (_, response) => response.end('reached'), identity?: object) {
    const seen: string[] = [];
    const server = identity ? createSecureServer(identity, answer) : createServer(answer);
    server.on('request', ({ method, url, headers }) => seen.push(`${method} ${url} ${headers.authorization ?? '-'}`));
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    return { server, seen, port, host: `127.0.0.1:${port}`, url: `http${identity ? 's' : ''}://127.0.0.1:${port}` };
  }

  function setUp(script: string, policy: NetworkPolicy, settings: SandboxSettings = {}, hostEnv = {}) {
    const { sandbox, run } = createStep(settings, hostEnv);
    return sandbox.withNetwork(policy, async (network) => {
      const { stdout, stderr } = await run(script, { network });
      return { output: stdout + stderr, hostsUsed: network.hostsUsed, refusals: network.refusals };
    });
  }

  describe("setup's network", () => {
    it("does not lead to the host's own server, through the proxy or round it", async () => {
      const { url, host, port, seen } = await serve();
      const script = `curl -s ${url}; curl -sp ${url}; curl -s localhost:${port}; curl -s --noproxy '*' ${url}; echo $?`;
      const { output, refusals, hostsUsed } = await setUp(script, BASE);
      expect([seen, hostsUsed]).toEqual([[], []]);
      expect(refusals).toEqual([
        expect.stringContaining(`own address. To allow it, add "${host}" to \`sandbox.setupHosts\``),
        expect.stringContaining(`"localhost:${port}"`),
      ]);
      expect(output).toBe(`${refusals.join('\n')}\n7\n`);
    });

    it('leads to a local host that the operator names, also for a client that uses no proxy', async () => {
      const { url, host } = await serve();
      const script = `curl -s ${url}; curl -sp ${url}; curl -s --noproxy '*' ${url}`;
      const result = await setUp(script, CHANGED, { setupHosts: [host] });
      expect(result).toEqual({ output: 'reached'.repeat(3), hostsUsed: [host], refusals: [] });
    });

    it("leads to a local registry in the host's package settings", async () => {
      const { url } = await serve();
      expect((await setUp(`curl -s ${url}`, CHANGED, {}, { PIP_INDEX_URL: `${url}/simple` })).output).toBe('reached');
    });

    it("does not lead to a mirror that Maven's settings block", async () => {
      const [usable, blocked, HOME] = [await serve(), await serve(), temporaryFolder()];
      const mirrors = [usable, blocked].map(
        ({ url }) => `<mirror><url>${url}</url><blocked>${url === blocked.url}</blocked></mirror>`,
      );
      writeFiles(HOME, { '.m2/settings.xml': `<settings><mirrors>${mirrors.join('')}</mirrors></settings>` });
      await setUp(`curl -s ${usable.url} ${blocked.url}`, BASE, {}, { HOME });
      expect([usable.seen.length, blocked.seen.length]).toEqual([1, 0]);
    });

    it('carries a large download whole', async () => {
      const { url, host } = await serve((_, response) => response.end(Buffer.alloc(30_000_000)));
      const { output } = await setUp(`curl -s ${url} | wc -c; curl -sp ${url} | wc -c`, BASE, { setupHosts: [host] });
      expect(output).toBe('30000000\n30000000\n');
    });

    it('says why an allowed host could not be reached', async () => {
      const { url, host, server } = await serve();
      await once(server.close(), 'close');
      const { refusals } = await setUp(`curl -s ${url}`, BASE, { setupHosts: [host] });
      expect(refusals).toEqual([expect.stringMatching(/could not reach 127.*ECONNREFUSED/)]);
    });

    it("goes through the host's proxy with a login that it never sees, to the hosts that its tree may use", async () => {
      const target = await serve();
      const logins: unknown[] = [];
      const upstream = await serve(({ headers }, response) => {
        logins.push(headers['proxy-authorization']);
        response.end('forwarded');
      });
      upstream.server.on('connect', ({ headers }, client) => {
        logins.push(headers['proxy-authorization']);
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        client
          .on('error', () => client.destroy())
          .pipe(connect(target.port, '127.0.0.1'))
          .pipe(client);
      });
      const hostEnv = { ALL_PROXY: `http://me:${TOKEN}@${upstream.host}` };
      const script = 'curl -s http://used.invalid; curl -sp http://used.invalid; curl -s http://new.invalid; env';
      const { output, refusals } = await setUp(script, { tree: 'changed', hosts: ['used.invalid'] }, {}, hostEnv);
      expect(output).toMatch(/^forwardedreachedSetup may not reach new\.invalid/);
      expect(output).not.toContain(TOKEN);
      expect(logins).toEqual(Array(2).fill(`Basic ${btoa(`me:${TOKEN}`)}`));
      expect(refusals).toHaveLength(1);
    });
  });

  describe.each(['http', 'https'])('the token of an %s registry', (scheme) => {
    async function registry(answer?: RequestListener) {
      const { authority, ...identity } = await certify(['127.0.0.1']);
      const folder = temporaryFolder();
      writeFiles(folder, { 'ca.pem': authority });
      const served = await serve(answer, scheme === 'https' ? identity : undefined);
      const registries = [{ url: `${served.url}/team/`, tokenEnv: 'TEAM_TOKEN' }];
      return { ...served, registries, hostEnv: { TEAM_TOKEN: TOKEN, NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem') } };
    }

    it('is added to reads below its URL, and is nowhere in the sandbox', async () => {
      const { url, seen, registries, hostEnv } = await registry();
      const script = `curl -sS ${url}/team/a; curl -sSp -H 'Authorization: own' ${url}/team/b; curl -sS ${url}/other
      curl -sS -X PUT -d x ${url}/team/a; curl -sS --noproxy '*' ${url}/team/c; env; cat /sandbox/network/*.*`;
      const { output } = await setUp(script, CHANGED, { registries, env: ['TEAM_TOKEN'] }, hostEnv);
      const read = (name: string) => `GET /team/${name} Bearer ${TOKEN}`;
      expect(seen).toEqual([read('a'), read('b'), 'GET /other -', 'PUT /team/a -', read('c')]);
      expect(output).toMatch(/^(reached){5}/);
      expect(output).not.toMatch(new RegExp(`${TOKEN}|PRIVATE KEY`));
    });

    it('does not follow a redirect to another host', async () => {
      const other = await serve();
      const { url, registries, hostEnv } = await registry((_, response) =>
        response.writeHead(302, { location: `${other.url}/team/a` }).end(),
      );
      await setUp(`curl -s --location-trusted ${url}/team/a`, BASE, { registries, setupHosts: [other.host] }, hostEnv);
      expect(other.seen).toEqual(['GET /team/a -']);
    });

    it('is sent as a password where the registry has a user name', async () => {
      const { url, seen, registries, hostEnv } = await registry();
      await setUp(`curl -s ${url}/team/a`, BASE, { registries: [{ ...registries[0]!, username: 'me' }] }, hostEnv);
      expect(seen).toEqual([`GET /team/a Basic ${btoa(`me:${TOKEN}`)}`]);
    });
  });

  it('sends no token to a registry whose certificate the host does not trust', async () => {
    const { url, seen } = await serve(undefined, await certify(['127.0.0.1']));
    const settings = { registries: [{ url, tokenEnv: 'TEAM_TOKEN' }] };
    const { refusals } = await setUp(`curl -s ${url}`, BASE, settings, { TEAM_TOKEN: TOKEN });
    expect([seen, refusals]).toEqual([[], [expect.stringContaining('certificate')]]);
  });

  it.each([undefined, ' ', 'two\nlines'])('names the variable when the token is %j', async (TEAM_TOKEN) => {
    const settings = { registries: [{ url: 'https://r.example', tokenEnv: 'TEAM_TOKEN' }] };
    await expect(setUp('true', BASE, settings, { TEAM_TOKEN })).rejects.toThrow(/r\.example.*Set TEAM_TOKEN/);
  });
});
