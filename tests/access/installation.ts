import { start as startApi } from '@andon/api';
import { start as startEngine } from '@andon/engine';
import { start as startScorer } from '@andon/scorer';
import { start as startSigner } from '@andon/signer';
import { Database, withDatabase } from '@andon/store';
import { query } from '@andon/store/testing';
import { startTestServers } from '@andon/testing';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startIdentityProvider } from './identity-provider';
import { Visitor } from './visitor';

export type Installation = Awaited<ReturnType<typeof createInstallation>>;

/** Real servers and an identity provider, with the engine and two API replicas in this process. */
export async function createInstallation() {
  const clientSecret = 'client-secret-of-the-tests';
  const token = 'installation-token-of-the-tests';
  const home = mkdtempSync(join(tmpdir(), 'andon-access-'));
  const [servers, provider] = await Promise.all([startTestServers(), startIdentityProvider({ clientSecret })]);
  const { databaseUrl, natsUrl } = servers;
  await withDatabase(databaseUrl, (database) => database.migrate());

  /** Replaces config.yaml. The provider stays unless `access` names another `oidc`. */
  const configure = (access: object = {}, rest: object = {}) =>
    writeFileSync(
      join(home, 'config.yaml'),
      JSON.stringify({ access: { oidc: provider.settings, ...access }, ...rest }),
    );
  configure();

  const env = { PATH: process.env.PATH, ANDON_HOME: home, ANDON_OIDC_CLIENT_SECRET: clientSecret };
  const options = { databaseUrl, natsUrl, env, token, host: '127.0.0.1', port: 0 };
  let engine = await startEngine(options);
  const [api, replica] = [await startApi(options), await startApi(options)];
  const support = [await startScorer(options), await startSigner(options)];
  const database = await Database.connect(databaseUrl);
  const local = new Visitor(api.url, token);

  async function holderOf(name: string, role: string) {
    const { body } = await local.ask('POST', '/api/tokens', { name, role });
    return new Visitor(api.url, body.token);
  }

  async function signedIn(login: string) {
    const visitor = new Visitor(api.url);
    await visitor.signIn(login);
    return visitor;
  }

  async function events(stream: string) {
    const rows = await query<{ body: string }>(database, 'SELECT body FROM events WHERE stream = $1 ORDER BY seq', [
      stream,
    ]);
    return rows.map(({ body }) => JSON.parse(body));
  }

  async function withoutEngine(work: () => Promise<void>) {
    await engine.stop();
    await work().finally(async () => (engine = await startEngine(options)));
  }

  async function close() {
    await Promise.all(support.map((service) => service.stop()));
    await Promise.all([api.stop(), replica.stop(), engine.stop(), database.close(), provider.close()]);
    await servers.stop();
    rmSync(home, { recursive: true, force: true });
  }

  const parts = { url: api.url, replicaUrl: replica.url, home, options, clientSecret, provider, database, local };
  return { ...parts, configure, holderOf, signedIn, events, withoutEngine, close };
}
