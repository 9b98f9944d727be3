import { SHOP, startCompanyProxy, TICKET } from '@andon/testing';
import { execa } from 'execa';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { packageRoot } from '@andon/home';
import { postToSlack } from '../../libs/ticket-sources/src/adapters/slack/post';
import { startGitHub } from './github';
import { startInstallation } from './installation';

it("reaches every other host through the company's proxy, and its own services without it", async () => {
  const [proxy, github] = [await startCompanyProxy(), await startGitHub()];
  const accepting = createServer((request, response) =>
    request.resume().on('end', () => response.end('{"ok":true,"ts":"1"}')),
  );
  await once(accepting.listen(0, '127.0.0.1'), 'listening');
  const { port } = accepting.address() as AddressInfo;
  await github.create('shop', SHOP);
  // No resolver knows these names, so only the proxy leads there.
  const forge = github.server.url.replace('127.0.0.1', 'forge.invalid');
  const variables = {
    HTTP_PROXY: proxy.url,
    http_proxy: '',
    HTTPS_PROXY: proxy.url,
    https_proxy: '',
    NO_PROXY: '',
    no_proxy: '',
  };
  const installation = await startInstallation(
    {
      github: { apiUrl: `${forge}/api/v3` },
      projects: { shop: { repositories: [{ url: `${forge}/acme/shop.git`, github: 'acme/shop' }], delivery: true } },
      publicUrl: 'https://andon.invalid',
      access: { oidc: { issuer: 'https://login.invalid', clientId: 'andon', roles: { admin: ['admins'] } } },
    },
    { ...github.appEnv, ...variables, OTEL_EXPORTER_OTLP_ENDPOINT: `http://traces.invalid:${port}` },
  );
  try {
    const run = await installation.runOf(() => installation.ask('tickets', { ticket: TICKET, project: 'shop' }));
    expect(run).toMatchObject({ status: 'delivered' });
    await fetch(`${installation.url}/api/auth/sign-in?moved=1`, { redirect: 'manual' });
    await installation.andon('library', 'import', `http://library.invalid:${port}/library.git`);
    await execa(process.execPath, [join(packageRoot, 'bin/andon.js'), 'runs'], {
      env: { ...installation.env, ANDON_URL: `http://remote.invalid:${port}`, ANDON_TOKEN: 'token' },
      extendEnv: false,
      reject: false,
    });
    const message = { apiUrl: `http://slack.invalid:${port}`, channel: 'C1', text: 'Hello' };
    await postToSlack(message, { ...variables, SLACK_BOT_TOKEN: 'token' });
  } finally {
    // The last spans are sent as the stack ends.
    await installation.close();
    accepting.close();
    proxy.close();
    await github.close();
  }
  expect(new Set(proxy.seen.map((line) => /^\w+ (?:http:\/\/)?([^:]+)/.exec(line)[1]))).toEqual(
    new Set(['forge', 'login', 'library', 'remote', 'slack', 'traces'].map((name) => `${name}.invalid`)),
  );
}, 300_000);
