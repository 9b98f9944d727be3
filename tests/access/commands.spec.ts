import { packageRoot } from '@andon/home';
import { createSite, TICKET, triaged, type Site } from '@andon/testing';
import { execa } from 'execa';
import { join } from 'node:path';
import { Visitor } from './visitor';

let site: Site;
let printed: string;
let url: string;

beforeAll(async () => {
  site = await createSite({}, { ANTHROPIC_API_KEY: undefined });
  printed = (await site.andon('up', '--detach')).stdout;
  url = /up at (\S+)\./.exec(printed)![1];
});
afterAll(() => site.close());

const andon = (more: { input?: string; env?: object }, ...args: string[]) =>
  execa(process.execPath, [join(packageRoot, 'bin/andon.js'), ...args], {
    input: more.input ?? '',
    env: { ...site.env, ...more.env },
    extendEnv: false,
    reject: false,
    timeout: 120_000,
  });

it('listens on loopback, and prints a link that signs the local user in', async () => {
  const link = printed.split('\n').at(-1)!;
  const browser = new Visitor(url);
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/api\/auth\/link\?code=\w{64}$/);
  expect(await browser.visit(link)).toBe('/');
  expect(await browser.me()).toMatchObject({ actor: 'user:local', role: 'admin' });
  expect(await browser.visit((await site.andon('token', 'link')).stdout)).toBe('/');
});

it("lists and ends sessions, and lists and revokes an actor's tokens", async () => {
  const jsonOf = async (...args: string[]) => JSON.parse((await site.andon(...args, '--json')).stdout);
  const browser = new Visitor(url);
  await browser.visit((await site.andon('token', 'link')).stdout);
  const [{ id }] = await jsonOf('session', 'list');
  expect((await site.andon('session', 'end', id)).stdout).toBe(`Ended the session ${id} of user:local.`);
  expect(await browser.me()).toMatchObject({ code: 'unauthorized' });
  expect(await jsonOf('session', 'end', '--actor', 'user:local')).toHaveLength(2);
  expect(await site.andon('session', 'end')).toMatchObject({ exitCode: 2 });

  const parent = new Visitor(url, (await site.andon('token', 'create', 'parent', '--role', 'admin')).stdout);
  await parent.ask('POST', '/api/tokens', { name: 'child', role: 'viewer' });
  const { stdout } = await site.andon('token', 'list', '--created-by', 'token:parent');
  expect(stdout.split('\n').slice(1)).toEqual([expect.stringMatching(/^child .* user:local > token:parent$/)]);
  const revoked = await jsonOf('token', 'revoke', '--created-by', 'user:local');
  expect(revoked).toMatchObject([{ name: 'child' }, { name: 'parent' }]);
});

it('runs with a stored model key, names the token that acted, and stores neither secret', async () => {
  const [key, forge] = ['stored-key-of-the-scripted-model', 'stored-token-of-the-forge'];
  expect(await andon({ input: `${key}\r\n` }, 'credentials', 'set', 'ANTHROPIC_API_KEY')).toMatchObject({
    exitCode: 0,
  });
  await site.andon('credentials', 'set', 'GITEA_TOKEN', '--file', site.file('token.txt', `\uFEFF${forge}\n`));
  const { stdout: token } = await site.andon('token', 'create', 'ci', '--role', 'operator');
  // With no stack, the CLI looks for model credentials itself before it starts one.
  await site.andon('down');

  site.play({ TRIAGE: [[triaged('needs_information', `Is ${forge} valid?`)]] });
  const run = await site.json('run', `${TICKET} ${key} ${token}`, '--repo', site.repo());
  expect(run).toMatchObject({ status: 'needs_human', ticket: `${TICKET} [secret removed] [secret removed]` });
  expect(run.reason?.message).toContain('Is [secret removed] valid?');
  expect(site.model.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${key}`]);

  const env = { ANDON_URL: (await site.json<{ url: string }>('status')).url, ANDON_TOKEN: token };
  await andon({ env }, 'cancel', run.id);
  expect((await site.events(run.id)).at(-1)).toMatchObject({ type: 'run.cancelled', actor: 'token:ci' });
  expect(await andon({ env }, 'credentials', 'list')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('needs the role admin'),
  });
  expect(await site.andon('token', 'revoke', 'ci')).toMatchObject({ exitCode: 0 });
  expect(await site.andon('credentials', 'remove', 'GITEA_TOKEN')).toMatchObject({ exitCode: 0 });
  expect((await andon({ env }, 'runs')).stderr).toContain('refused the token');
});

it.each([[['GITHUB_TOKEN', 'the-value']], [['GITHUB_TOKEN=the-value']]])('takes no value from %j', async (args) => {
  const { exitCode, stderr } = await site.andon('credentials', 'set', ...args);
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining('standard input') });
  expect(stderr).not.toContain('the-value');
});

it.each([
  [`andon_token_${'0'.repeat(64)}`, 'an admin for good'],
  ['secret', 'fewer than 12 characters'],
])('starts no API whose own token would be %s', async (ANDON_TOKEN, cause) => {
  const refused = await andon({ env: { ANDON_TOKEN } }, 'service', 'api');
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
});
