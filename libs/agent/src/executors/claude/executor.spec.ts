import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '@andon/scripted-model';
import { claudeEnvironment, DUMMY_LOGIN, temporaryFolder, writeFiles } from '@andon/testing';
import { agentCall, approve } from '../../../test/call';
import { openWorkspace, toolboxOn } from '../../../test/workspace';
import { createExecutor } from '../create';

let model, workspace;
beforeAll(async () => {
  model = await startScriptedModel();
  workspace = await openWorkspace({ 'notes.txt': 'Notes.\n' });
});
afterAll(() => Promise.all([model.close(), workspace.close()]));

function run(turns, env, fields = {}) {
  model.play({ SECURITY: [turns] });
  return createExecutor('claude', env).run(agentCall(toolboxOn(workspace), fields));
}

it('bills the login of a signed-in CLI, though the service holds an API key', async () => {
  const env = { ...claudeEnvironment(model.url), ANTHROPIC_API_KEY: 'dummy-key', ANTHROPIC_AUTH_TOKEN: 'dummy-token' };

  expect((await run([approve], env)).kind).toBe('ok');
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${DUMMY_LOGIN}`);
  expect(JSON.stringify(model.requests)).not.toMatch(/dummy-key|dummy-token/);
});

it('gives the API key to a CLI that has no login', async () => {
  const env = { ...claudeEnvironment(model.url, { signedIn: false }), ANTHROPIC_API_KEY: 'dummy-key' };

  expect((await run([approve], env)).kind).toBe('ok');
  expect(model.requests[0].headers['x-api-key']).toBe('dummy-key');
});

it('says how to sign in when there is neither', async () => {
  expect(await run([approve], claudeEnvironment(model.url, { signedIn: false }))).toMatchObject({
    kind: 'login_expired',
    message: expect.stringContaining('claude auth login'),
    usage: { costMicroUsd: 0 },
  });
});

it("loads none of the user's instructions, hooks or settings", async () => {
  const env = claudeEnvironment(model.url);
  const trace = join(env.HOME, 'hook-ran');
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `: > ${trace}` }] }] };
  writeFiles(env.HOME, {
    '.claude/CLAUDE.md': 'Unwanted instruction.',
    '.claude/settings.json': JSON.stringify({ hooks, env: { ANTHROPIC_API_KEY: 'unwanted-key' } }),
  });

  expect((await run([approve], env)).kind).toBe('ok');
  expect(JSON.stringify(model.requests)).not.toMatch(/unwanted/i);
  expect(existsSync(trace)).toBe(false);
});

it('takes a slash command and an @file in the prompt as plain text', async () => {
  const folder = temporaryFolder();
  writeFiles(folder, { 'private.txt': 'Planted secret.' });
  const prompt = `/help with @${folder}/private.txt and @../mcp.json`;

  expect((await run([approve], claudeEnvironment(model.url), { prompt })).kind).toBe('ok');
  expect(model.requests[0].text).toContain(prompt);
  expect(model.requests[0].text).not.toMatch(/Planted secret|Bearer/);
});

it("refuses and records a call of one of the CLI's own tools", async () => {
  const trace = join(temporaryFolder(), 'ran');
  const toolbox = toolboxOn(workspace);
  await run([{ tool: 'Bash', input: { command: `: > ${trace}` } }, approve], claudeEnvironment(model.url), { toolbox });

  expect(toolbox.calls).toMatchObject([{ tool: 'Bash', refused: true }]);
  expect(existsSync(trace)).toBe(false);
});

it("reports when a subscription's usage limit resets", async () => {
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': String(Math.round(Date.now() / 1000) + 7200),
  };
  const result = await run([{ status: 429, headers }], claudeEnvironment(model.url));

  expect(result.kind).toBe('limited');
  expect(result.retryAfterMs / 3_600_000).toBeCloseTo(2, 1);
});

it('does not let the CLI sleep through the rate limit of an API key', async () => {
  const env = { ...claudeEnvironment(model.url, { signedIn: false }), ANTHROPIC_API_KEY: 'dummy-key' };

  const result = await run([{ status: 429, headers: { 'retry-after': '40' } }], env);

  expect(result.kind).toBe('limited');
  expect(result.retryAfterMs).toBeGreaterThanOrEqual(40_000);
  expect(model.requests).toHaveLength(1);
});

it('asks for an update when the service finds the CLI too old for the model', async () => {
  const error = { details: { error_code: 'claude_code_version_too_old' } };
  expect(await run([{ status: 400, error }], claudeEnvironment(model.url))).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('claude update'),
  });
});

it('does not shorten a conversation of 300,000 tokens, which the model can hold', async () => {
  const read = { tool: 'read_file', input: { path: 'notes.txt' }, usage: { cache_read_input_tokens: 300_000 } };

  expect((await run([read, read, approve], claudeEnvironment(model.url))).kind).toBe('ok');
  expect(model.requests.map(({ text }) => text.split('"tool_result"').length - 1)).toEqual([0, 1, 2]);
});

it("reaches the toolbox past the host's proxy", async () => {
  const proxy = await startScriptedModel();
  const result = await run([approve], {
    ...claudeEnvironment(model.url),
    HTTP_PROXY: proxy.url,
    HTTPS_PROXY: proxy.url,
  });
  await proxy.close();

  expect(result.kind).toBe('ok');
});
