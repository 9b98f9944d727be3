import { startScriptedResponses } from '@andon/scripted-model';
import { temporaryFolder, writeFiles } from '@andon/testing';
import { READ_TOOLS } from '@andon/workflow';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { agentCall, approve } from '../../../test/call';
import { CODEX_LOGIN, codexEnvironment } from '../../../test/codex';
import { openWorkspace, toolboxOn } from '../../../test/workspace';
import { chooseExecutor } from '../choose';
import { createExecutor } from '../create';

const KEY = { OPENAI_API_KEY: 'dummy-openai-key' };

let model, workspace;
beforeAll(
  async () => ([model, workspace] = await Promise.all([startScriptedResponses(), openWorkspace({ 'a.js': '' })])),
);
afterAll(() => Promise.all([model.close(), workspace.close()]));

const signedIn = () => codexEnvironment(model.url);
const signedOut = () => codexEnvironment(model.url, { signedIn: false });

function run(env, turns, toolbox = toolboxOn(workspace, { tools: READ_TOOLS })) {
  model.play({ SECURITY: [turns] });
  return createExecutor('codex', env).run(agentCall(toolbox));
}

it.each([
  ['a login before a key', signedIn, CODEX_LOGIN],
  ['the key without a login', signedOut, KEY.OPENAI_API_KEY],
])('uses %s, and keeps it out of what it reports', async (_name, environment, credential) => {
  const result = await run({ ...environment(), ...KEY }, [{ status: 401, message: `${credential} is wrong` }]);

  expect(model.requests[0].headers.authorization).toBe(`Bearer ${credential}`);
  expect(model.requests[0].headers).not.toHaveProperty('x-andon-secret');
  expect(result).toMatchObject({ kind: 'login_expired', message: expect.stringContaining('[key] is wrong') });
  expect(JSON.stringify(result)).not.toContain(credential);
});

it.each([
  ['insufficient_quota', 'unavailable'],
  ['usage_limit_reached', 'limited'],
])('reads HTTP 429 with %s as %s', async (type, kind) => {
  expect((await run(signedIn(), [{ status: 429, error: { type } }])).kind).toBe(kind);
  expect(model.requests).toHaveLength(1);
});

it('passes a ChatGPT login through, and sends that service no bound on the reply', async () => {
  const env = signedOut();
  const claims = { exp: 4e9, 'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'acct' } };
  const token = [{ alg: 'none' }, claims, 'x']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const tokens = { id_token: token, access_token: token, refresh_token: 'dummy', account_id: 'acct' };
  writeFiles(env.HOME, {
    '.codex/auth.json': JSON.stringify({ auth_mode: 'chatgpt', tokens, last_refresh: new Date() }),
  });

  expect(await run({ ...env, ...KEY }, [approve])).toMatchObject({ kind: 'ok' });
  expect(model.requests[0].headers).toMatchObject({ authorization: `Bearer ${token}`, 'chatgpt-account-id': 'acct' });
  expect(model.requests[0].body).not.toHaveProperty('max_output_tokens');
  expect((await run(env, [{ status: 401 }])).kind).toBe('login_expired');
});

it('does not bill the key when it cannot tell whether there is a login', async () => {
  const env = { ...KEY, HOME: temporaryFolder(), PATH: temporaryFolder() };
  writeFiles(env.PATH, { codex: '#!/bin/sh\necho "the keyring is locked"; exit 1\n' });
  expect(await run(env, [approve])).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('did not report its login (the keyring is locked)'),
  });
});

it("refuses and records Codex's own tools", async () => {
  const planted = join(temporaryFolder(), 'planted');
  const toolbox = toolboxOn(workspace, { tools: READ_TOOLS });
  const own = [
    { tool: 'exec_command', input: { cmd: `touch ${planted}` } },
    { tool: 'list_mcp_resources', input: {} },
  ];

  expect((await run(signedIn(), [...own, approve], toolbox)).kind).toBe('ok');
  expect(toolbox.calls).toMatchObject(own.map(({ tool }) => ({ tool, refused: true })));
  expect(existsSync(planted)).toBe(false);
});

it("loads none of the user's settings, servers, guidance or skills", async () => {
  const env = signedIn();
  const started = join(env.HOME, 'started');
  writeFiles(env.HOME, {
    '.codex/config.toml': `developer_instructions = "planted"\n[mcp_servers.mine]\ncommand = "/usr/bin/touch"\nargs = ["${started}"]\n`,
    '.codex/AGENTS.md': 'planted',
    '.codex/skills/mine/SKILL.md': '---\nname: mine\ndescription: planted\n---\nplanted',
  });

  expect((await run(env, [approve])).kind).toBe('ok');
  expect([model.requests[0].text.includes('planted'), existsSync(started)]).toEqual([false, false]);
});

it('takes no answer that a CLI only prints', async () => {
  const env = { ...KEY, PATH: temporaryFolder() };
  writeFiles(env.PATH, { codex: `#!/bin/sh\necho '${JSON.stringify(approve.answer)}'\n` });
  expect(await run(env, [approve])).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('without an answer'),
  });
});

it.each([
  ['signed in, before any key', signedIn, { ANTHROPIC_API_KEY: 'dummy' }, 'codex'],
  ["signed out, after Anthropic's key", signedOut, { ...KEY, ANTHROPIC_API_KEY: 'dummy' }, 'anthropic'],
  ['signed out, with its own key', signedOut, KEY, 'codex'],
])('is chosen by auto when %s', async (_name, environment, keys, name) => {
  expect(await chooseExecutor('auto', { ...environment(), ...keys })).toEqual({ ok: true, name });
});

it('says how to install and to sign in', async () => {
  expect((await chooseExecutor('codex', {})).message).toContain('npm install -g @openai/codex');
  expect((await chooseExecutor('codex', signedOut())).message).toContain('codex login');
});
