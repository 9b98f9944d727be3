import { start } from '@andon/api';
import { Bus } from '@andon/bus';
import { subjects, type CredentialGrant, type CredentialView } from '@andon/protocol';
import { stepServiceSchema } from '@andon/run';
import { Secrets } from '@andon/secrets';
import { Credentials } from '@andon/service';
import { query } from '@andon/store/testing';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInstallation, type Installation } from './installation';
import { Visitor } from './visitor';

let site: Installation;
let bus: Bus;
beforeAll(async () => {
  site = await createInstallation();
  bus = await Bus.connect(site.options.natsUrl, 'tests');
});
afterEach(() => query(site.database, 'DELETE FROM credentials'));
afterAll(() => bus.close().then(site.close));

const store = (name: string, value: string, by = site.local) => by.ask('PUT', `/api/credentials/${name}`, { value });
const grantOf = (service: string) => bus.ask<CredentialGrant>(subjects.credentials(service as 'coder'), {});
const stateOf = async (name: string, by = site.local) =>
  (await by.ask('GET', '/api/credentials')).body.find((each: CredentialView) => each.name === name).state;

it.each([
  '',
  ' \n',
  'short',
  'two words in one token',
  '"quoted-token-value"',
  'GITEA_TOKEN=0123456789abcdef',
  'a\0b'.repeat(9),
])('stores nothing for the value %j', async (value) => {
  expect(await store('GITEA_TOKEN', value)).toMatchObject({ status: 400, body: { code: 'bad_credential' } });
  expect(await stateOf('GITEA_TOKEN')).toBe('unset');
});

it.each([
  'PATH',
  'NODE_OPTIONS',
  'ANTHROPIC_BASE_URL',
  'ANDON_TOKEN',
  'ANDON_CREDENTIALS_KEY',
  '__proto__',
  'gitea_token',
])('cannot set the variable %s', async (name) => {
  expect(await store(name, 'value-that-is-long-enough')).toMatchObject({ body: { code: 'unknown_credential' } });
});

it.each([
  ['CLAUDE_CODE_OAUTH_TOKEN', 'value-that-is-long-enough'],
  ['ANTHROPIC_API_KEY', 'sk-ant-oat01-made-up\n'],
])("does not store a subscription's token as %s", async (name, value) => {
  expect(await store(name, value)).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining('claude auth login') },
  });
  expect(await query(site.database, 'SELECT name FROM credentials')).toEqual([]);
});

it("deletes a subscription's token that an earlier release stored, and keeps the rest", async () => {
  await store('XAI_API_KEY', 'value-of-the-subscription');
  await query(site.database, "UPDATE credentials SET name = 'CLAUDE_CODE_OAUTH_TOKEN'");
  await store('GITEA_TOKEN', 'value-of-the-gitea-token');
  await (await start(site.options)).stop();

  expect(await query(site.database, 'SELECT name FROM credentials')).toEqual([{ name: 'GITEA_TOKEN' }]);
});

it('keeps a value out of every reply, event and row, and its key out of the database', async () => {
  const value = 'value-of-the-gitea-token';
  const admin = await site.signedIn('admin');
  const replies = [await store('GITEA_TOKEN', value, admin), await admin.ask('GET', '/api/credentials')];
  const rows = await query(site.database, "SELECT encode(sealed, 'escape') FROM credentials");
  replies.push(await admin.ask('DELETE', '/api/credentials/GITEA_TOKEN'));
  const events = (await site.events('credentials')).slice(-2);

  expect(rows).toHaveLength(1);
  expect(JSON.stringify([replies, rows, events])).not.toContain(value);
  const done = { actor: 'user:admin@example.com', data: { name: 'GITEA_TOKEN' } };
  expect(events).toMatchObject(['credential.stored', 'credential.removed'].map((type) => ({ type, ...done })));
  expect(statSync(join(site.home, 'credentials.key')).mode & 0o777).toBe(0o600);
  expect(await admin.ask('DELETE', '/api/credentials/GITEA_TOKEN')).toMatchObject({ status: 404 });
});

it('gives each service only what it needs', async () => {
  const names = ['ANTHROPIC_API_KEY', 'GITHUB_TOKEN', 'GITHUB_WEBHOOK_SECRET', 'SLACK_BOT_TOKEN'];
  for (const name of names) await store(name, `value-of-${name}`);
  const held: Record<string, string[]> = {};
  for (const service of [...stepServiceSchema.options, 'intake', 'scorer'])
    held[service] = [...JSON.stringify(await grantOf(service)).matchAll(/value-of-(\w+)/g)]
      .map(([, name]) => name)
      .sort();

  const model = ['ANTHROPIC_API_KEY'];
  const judges = { triage: model, planner: model, coder: model, reviewer: model, gate: model };
  const forge = ['GITHUB_TOKEN', 'SLACK_BOT_TOKEN'];
  expect(held).toEqual({ ...judges, scorer: model, verifier: [], delivery: forge, intake: forge });
  expect((await grantOf('intake')).values.ANTHROPIC_API_KEY).toBe('set');
  expect((await grantOf('intake')).values).not.toHaveProperty('ANDON_EVIDENCE_KEY');
  await expect(grantOf('signer')).rejects.toThrow('failed');
  expect((await grantOf('delivery')).values.ANDON_EVIDENCE_KEY).toMatch(/^\w{64}$/);
  expect((await grantOf('coder')).values).not.toHaveProperty('ANDON_EVIDENCE_KEY');
  await expect(grantOf('api')).rejects.toThrow('failed');
});

it.each(['intake', 'scorer'])(
  "lets %s clear the API's own secrets from text, without holding them",
  async (service) => {
    await store('GITHUB_WEBHOOK_SECRET', 'value-of-the-webhook-secret');
    const key = readFileSync(join(site.home, 'credentials.key'), 'utf8').trim();
    const grant = await grantOf(service);
    const secrets = new Secrets([]);
    secrets.learn([], grant.marks);
    for (const secret of [key, site.options.token, site.clientSecret, 'value-of-the-webhook-secret']) {
      expect(secrets.clearKnown(`a ${secret} b`)).toBe('a [secret removed] b');
      expect(JSON.stringify(grant)).not.toContain(secret);
    }
  },
);

it('stores a private key the same, however its file was saved', async () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const pem = String(privateKey.export({ type: 'pkcs1', format: 'pem' }));
  expect(await store('GITHUB_APP_PRIVATE_KEY', pem.slice(0, 200))).toMatchObject({ status: 400 });
  await store('GITHUB_APP_PRIVATE_KEY', `\uFEFF${pem.replaceAll('\n', '\r\n')}`);
  expect((await grantOf('delivery')).values.GITHUB_APP_PRIVATE_KEY).toBe(pem.trim());
});

it('follows the store, clears even what the service may not hold, and goes on when no API answers', async () => {
  const own = await Bus.connect(site.options.natsUrl, 'coder');
  const secrets = new Secrets([]);
  const credentials = new Credentials({ ANTHROPIC_API_KEY: 'from-the-environment' }, own, secrets, 'coder');
  const key = async () => (await credentials.environment()).ANTHROPIC_API_KEY;
  await store('GITEA_TOKEN', 'value-of-the-forge-token');
  credentials.onModuleInit();
  expect(await secrets.clear('a value-of-the-forge-token b')).toBe('a [secret removed] b');

  await store('ANTHROPIC_API_KEY', 'first-stored-model-key');
  expect(await key()).toBe('first-stored-model-key');
  await site.local.ask('DELETE', '/api/credentials/ANTHROPIC_API_KEY');
  expect(await key()).toBe('from-the-environment');
  await store('ANTHROPIC_API_KEY', 'second-stored-model-key');
  expect(await key()).toBe('second-stored-model-key');

  await own.close();
  expect(await key()).toBe('second-stored-model-key');
  expect(secrets.clearKnown('first-stored-model-key')).toBe('[secret removed]');
  credentials.onModuleDestroy();
});

it('uses the stored secret of the identity provider before the one in the environment', async () => {
  await store('ANDON_OIDC_CLIENT_SECRET', 'not-the-secret-of-this-client');
  expect(await new Visitor(site.url).signIn('viewer')).toBe('/?refused=provider_failed');
  await store('ANDON_OIDC_CLIENT_SECRET', site.options.env.ANDON_OIDC_CLIENT_SECRET);
  expect(await new Visitor(site.url).signIn('viewer')).toBe('/');
});

it('does not use a row that was copied to another name', async () => {
  await store('GITHUB_TOKEN', 'value-of-the-forge-token');
  await query(site.database, "UPDATE credentials SET name = 'ANTHROPIC_API_KEY'");
  expect((await grantOf('coder')).values).toEqual({});
  expect(await stateOf('ANTHROPIC_API_KEY')).toBe('unreadable');
  expect(await site.local.ask('DELETE', '/api/credentials/ANTHROPIC_API_KEY')).toMatchObject({ status: 200 });
});

describe('a replica with a disk of its own', () => {
  async function asReplica(key: string | undefined, work: (admin: Visitor) => Promise<void>) {
    const { databaseUrl, token } = site.options;
    const env = { ANDON_HOME: join(site.home, 'other'), ANDON_DATABASE_URL: databaseUrl, ANDON_CREDENTIALS_KEY: key };
    const replica = await start({ ...site.options, env, hostsSteps: false });
    await work(new Visitor(replica.url, token)).finally(replica.stop);
  }

  it.each([undefined, 'short'])('stores nothing with the key %p', (key) =>
    asReplica(key, async (admin) => {
      expect((await store('GITEA_TOKEN', 'x'.repeat(20), admin)).body).toMatchObject({ code: 'no_key' });
    }),
  );

  it('reads the store with the same key, and refuses to add to it with another', async () => {
    await store('GITHUB_TOKEN', 'value-of-the-forge-token');
    await asReplica(readFileSync(join(site.home, 'credentials.key'), 'utf8'), async (admin) => {
      expect(await stateOf('GITHUB_TOKEN', admin)).toBe('stored');
    });
    await asReplica('k'.repeat(64), async (admin) => {
      expect(await stateOf('GITHUB_TOKEN', admin)).toBe('unreadable');
      expect((await store('GITEA_TOKEN', 'x'.repeat(20), admin)).body).toMatchObject({ code: 'wrong_key' });
    });
  });
});
