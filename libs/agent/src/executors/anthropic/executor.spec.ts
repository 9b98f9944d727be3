import { startScriptedModel } from '@andon/scripted-model';
import { startCompanyProxy } from '@andon/testing';
import { agentCall, approve } from '../../../test/call';
import { openWorkspace, toolboxOn } from '../../../test/workspace';
import { createExecutor } from '../create';

const read = { tool: 'read_file', input: { path: 'notes.txt' } };

let model, workspace;
beforeAll(async () => {
  model = await startScriptedModel();
  workspace = await openWorkspace({ 'notes.txt': 'planted text\n' });
});
afterAll(() => Promise.all([model.close(), workspace.close()]));

function run(conversations, fields = {}, env = {}) {
  model.play({ SECURITY: conversations });
  const executor = createExecutor('anthropic', {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy-key\r\n',
    ...env,
  });
  return executor.run(agentCall(toolboxOn(workspace), fields));
}

it('names the missing key, and calls nobody', async () => {
  expect(await run([[approve]], {}, { ANTHROPIC_API_KEY: ' ' })).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
  expect(model.requests).toEqual([]);
});

it('sends the key without its line break, and keeps it out of messages', async () => {
  const result = await run([[{ status: 401, message: 'The key dummy-key is revoked.' }]]);

  expect(model.requests[0].headers.authorization).toBe('Bearer dummy-key');
  expect(result.message).toContain('is revoked');
  expect(JSON.stringify(result)).not.toContain('dummy-key');
});

it("goes through the environment's proxy, except to this machine", async () => {
  const proxy = await startCompanyProxy();
  const elsewhere = model.url.replace('127.0.0.1', 'model.invalid');
  const direct = await run([[approve]], {}, { http_proxy: proxy.url });
  const proxied = await run([[approve]], {}, { http_proxy: proxy.url, ANTHROPIC_BASE_URL: elsewhere });
  proxy.close();

  expect([direct.kind, proxied.kind, proxy.seen]).toEqual(['ok', 'ok', [`POST ${elsewhere}/v1/messages`]]);
});

it('only appends to a cached prefix, and returns thinking unchanged', async () => {
  await run([[{ ...read, thinking: 'Let me look.' }, read, approve]]);

  const [first, second, third] = model.requests.map(({ body }) => body);
  expect(first).toMatchObject({
    cache_control: { type: 'ephemeral' },
    system: [{ cache_control: { type: 'ephemeral' } }],
    output_config: { format: { type: 'json_schema', schema: { additionalProperties: false } } },
  });
  expect({ ...third, messages: [] }).toEqual({ ...first, messages: [] });
  expect(third.messages.slice(0, 3)).toEqual(second.messages);
  expect(second.messages[1].content[0]).toEqual({
    type: 'thinking',
    thinking: 'Let me look.',
    signature: expect.stringMatching(/^signature_/),
  });
});

it('continues a paused turn', async () => {
  expect(await run([[{ text: 'Working.', stop: 'pause_turn' }, approve]])).toMatchObject({ kind: 'ok', turns: 2 });
});

it('recovers once from a reply that was cut off', async () => {
  expect((await run([[{ ...read, stop: 'max_tokens' }, approve]])).kind).toBe('ok');
  expect(model.requests[1].text).not.toContain('tool_use');
});

it('blames the budget for a reply that the budget cut off', async () => {
  const result = await run([[{ ...approve, stop: 'max_tokens' }]], { allowanceMicroUsd: 50_000 });
  expect([result.kind, result.turns]).toEqual(['over_budget', 1]);
});

it.each([
  ['is nearly full', [read, { ...read, usage: { cache_read_input_tokens: 990_000 } }]],
  ['is refused as too long', [read, read, { status: 400, message: 'prompt is too long: 210000 tokens' }]],
  ['overflows in mid-reply', [read, read, { text: 'So', stop: 'model_context_window_exceeded' }]],
])('starts over from the prompt and a log when the context %s', async (_, turns) => {
  expect((await run([turns, [approve]])).kind).toBe('ok');

  const { body, text } = model.requests.at(-1);
  expect(body.messages.map(({ role }) => role)).toEqual(['user', 'user']);
  expect(text).toMatch(/Review the sum.*read_file notes\.txt.*planted text/);
});

it('keeps a conversation of 300,000 tokens, unless the budget covers only a fresh one', async () => {
  const turns = [read, { ...read, usage: { cache_read_input_tokens: 300_000 } }, approve];
  const messagesWithin = async (allowanceMicroUsd) => {
    expect((await run([turns, [approve]], { allowanceMicroUsd })).kind).toBe('ok');
    return model.requests.at(-1).body.messages.length;
  };

  expect([await messagesWithin(20_000_000), await messagesWithin(700_000)]).toEqual([5, 2]);
});

it('takes the short cache when the budget does not cover the long one', async () => {
  const fields = { prompt: 'word '.repeat(40_000), allowanceMicroUsd: 300_000 };
  const toolbox = toolboxOn(workspace, { tools: ['run_command'] });

  expect((await run([[approve]], { ...fields, toolbox })).kind).toBe('ok');
  expect(model.requests[0].text).not.toContain('"1h"');
});

it.each([
  ['blank text after thinking', { text: ' \n', thinking: 'Hm.' }],
  ['a pause after thinking', { text: '', thinking: 'Hm.', stop: 'pause_turn' }],
  ['thinking that was cut off', { text: '', thinking: 'Hm.', stop: 'max_tokens' }],
])('goes on after %s', async (_, turn) => {
  expect(await run([[turn, approve]])).toMatchObject({ kind: 'ok', turns: 2 });
});

it('fails when the prompt alone is too long', async () => {
  expect((await run([[{ status: 400, message: 'prompt is too long' }]])).kind).toBe('failed');
  expect(model.requests).toHaveLength(1);
});

it('reads retry-after as seconds or as a date, and ignores anything else', async () => {
  const waitMs = async (value) => (await run([[{ status: 429, headers: { 'retry-after': value } }]])).retryAfterMs;

  expect(await waitMs('90')).toBe(90_000);
  expect(await waitMs(new Date(Date.now() + 3_600_000).toUTCString())).toBeGreaterThan(3_500_000);
  expect(await waitMs('soon')).toBeUndefined();
});

it('charges a call for which the service reports no tokens', async () => {
  const { usage } = await run([[{ ...approve, usage: { input_tokens: 0, output_tokens: 0 } }]]);
  expect([usage.estimated, usage.inputTokens > 100, usage.outputTokens > 10]).toEqual([true, true, true]);
});

it('names the cause when nothing listens, and charges nothing', async () => {
  const gone = await startScriptedModel();
  await gone.close();

  expect(await run([], {}, { ANTHROPIC_BASE_URL: gone.url })).toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('ECONNREFUSED'),
    usage: { costMicroUsd: 0 },
  });
});
