import { startScriptedModel, startScriptedResponses } from '@andon/scripted-model';
import { temporaryFolder } from '@andon/testing';
import { READ_TOOLS, toolsOfRole } from '@andon/workflow';
import { join } from 'node:path';
import { agentCall, approval, approve, MODEL, REPLY_MICRO_USD } from '../../../test/call';
import { codexProgram } from '../../../test/codex';
import { installCli } from '../../../test/small-cli';
import { openWorkspace, toolboxOn } from '../../../test/workspace';
import { chooseExecutor } from '../choose';
import { createExecutor } from '../create';

const KEY = 'the-real-key-of-the-test';
const LIST = "await mcp(args[0], 'tools/list');";
const PROMPT = "fs.readFileSync('/sandbox/gateway/prompt.md', 'utf8')";
const ask = (content = PROMPT, more = '') =>
  `await ask(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { model: args[1], max_tokens: 1e6, messages: [{ role: 'user', content: ${content} }], ${more} });`;

let model, responses, workspace;
beforeAll(async () => {
  [model, responses] = await Promise.all([startScriptedModel(), startScriptedResponses()]);
  workspace = await openWorkspace({ 'src/sum.js': 'planted text' });
});
afterAll(() => Promise.all([model.close(), responses.close(), workspace.close()]));

const readers = () => toolboxOn(workspace, { tools: READ_TOOLS });

function run(plan, { turns = [approve], settings = {}, ...fields } = {}) {
  model.play({ SECURITY: [turns], IMPLEMENT: [turns] });
  const command = [installCli('mine', plan), '{mcpUrl}', '{model}'];
  const mine = { command, api: 'anthropic', baseUrl: model.url, keyEnv: 'MY_KEY', tools: 'mcp', ...settings };
  const env = { PATH: process.env.PATH, HOME: temporaryFolder(), MY_KEY: KEY };
  return createExecutor('mine', env, { mine }).run(agentCall(readers(), { workspace, ...fields }));
}

describe('a named command that takes the toolbox', () => {
  it('gets the prompt and the tools, and its calls get the key, a bound and a cost', async () => {
    const read = "await mcp(args[0], 'tools/call', { name: 'read_file', arguments: { path: 'src/sum.js' } })";
    const result = await run(LIST + ask(`fs.readFileSync(0, 'utf8') + ${read}`, 'stream: true'));

    expect(result).toMatchObject({
      kind: 'ok',
      answer: approval,
      turns: 1,
      usage: { costMicroUsd: REPLY_MICRO_USD, estimated: false },
    });
    const [{ headers, body, text }] = model.requests;
    expect(headers).toMatchObject({ 'x-api-key': KEY, 'x-andon-role': 'SECURITY' });
    expect(body.max_tokens).toBe(128_000);
    expect(text).toMatch(/You review changes.*Review the sum.*changes_requested.*planted text/);
  });

  it("sees no key and no repository, and holds only the role's tools", async () => {
    const toolbox = readers();
    const write = "await mcp(args[0], 'tools/call', { name: 'write_file', arguments: { path: 'a', content: '' } });";
    await run(LIST + write + ask("JSON.stringify([process.env, 'files', fs.readdirSync('/workspace')])"), { toolbox });

    expect(model.requests[0].text).not.toContain(KEY);
    expect(model.requests[0].text).toContain('\\"files\\",[]');
    expect(toolbox.calls).toMatchObject([{ tool: 'write_file', refused: true }]);
  });

  it("gets no other model, and none of the provider's own tools", async () => {
    const tools =
      "tools: [{ name: 'mine' }, { name: 'web_search', type: 'web_search_20250305' }], mcp_servers: [], fallbacks: 'default'";
    await run(LIST + ask(undefined, "model: 'dearer'") + ask(undefined, tools));
    expect(model.requests.map(({ body }) => [body.model, body.tools, body.mcp_servers, body.fallbacks])).toEqual([
      [MODEL, [{ name: 'mine' }], undefined, undefined],
    ]);
  });

  it.each([
    [
      'prints an approval without asking a model',
      `${LIST} console.log('${JSON.stringify(approval)}');`,
      {},
      'unavailable',
      /asked no model/,
    ],
    ['never fetches the tools', ask(), {}, 'unavailable', /never fetched/],
    ['fails after the answer', `${LIST + ask()} process.exit(3);`, {}, 'failed', /exit code 3/],
    [
      'gets prose',
      LIST + ask(),
      { turns: [{ text: `${JSON.stringify(approval)}\nOn second thought, no.` }] },
      'failed',
      /structured answer/,
    ],
    ['drops its prompt', LIST + ask("'Go.'"), {}, 'unavailable', /100% of the words are missing/],
    [
      'shows the model only the ends of a long prompt',
      LIST + ask(`${PROMPT}.slice(0, 500) + ${PROMPT}.slice(-2000)`),
      { prompt: Array.from({ length: 2000 }, (_, index) => `+ const v${index} = 1;`).join('\n') },
      'unavailable',
      /did not show the model all/,
    ],
    ['never stops asking', `for (;;) ${ask()}`, { maxTurns: 2 }, 'failed', /2 turns/],
    ['hangs', 'setInterval(() => 0, 1000);', { timeoutMs: 500 }, 'timed_out', /did not finish/],
  ])('gives no answer when it %s', async (_name, plan, fields, kind, message) => {
    expect(await run(plan, fields)).toMatchObject({ kind, message: expect.stringMatching(message) });
  });

  it('may show its prompt in parts, with numbered lines and as JSON', async () => {
    const lines = `${PROMPT}.split('\\n').map((line, index) => index + '\\t' + line)`;
    const part = (range) => ask(`JSON.stringify(${lines}.slice(${range}).join('\\r\\n'))`);
    const prompt = 'Révise <C:\\new\\table> and "quoted"\n\ttabs.';
    expect((await run(LIST + part('0, 5') + part('5'), { prompt })).kind).toBe('ok');
  });

  it('may be a real CLI', async () => {
    responses.play({
      SECURITY: [
        [
          { tool: 'read_file', input: { path: 'src/sum.js' } },
          { text: `Here:\n\`\`\`json\n${JSON.stringify(approval)}\n\`\`\`` },
        ],
      ],
    });
    const settings = {
      ...{ api: 'openai', baseUrl: responses.url },
      command: [codexProgram(), 'exec', '--skip-git-repo-check', '--model={model}', '-'],
      files: {
        '.codex/config.toml': `model_provider = "gateway"
analytics.enabled = false
features.plugins = false
model_providers.gateway = { name = "gateway", base_url = "{apiUrl}", env_key = "MY_KEY" }
mcp_servers.andon = { url = "{mcpUrl}", required = true, default_tools_approval_mode = "approve" }
`,
      },
    };
    expect(await run('', { settings })).toMatchObject({ kind: 'ok', usage: { costMicroUsd: 2 * REPLY_MICRO_USD } });
    expect(responses.requests[1].text).toContain('planted text');
    expect(responses.requests[1].headers['x-codex-turn-state']).toBe('state-1');
  });
});

describe('a named command with its own tools', () => {
  const settings = { tools: 'own' };

  it('works in the workspace of a writer', async () => {
    const toolbox = toolboxOn(workspace, { tools: toolsOfRole('IMPLEMENT') });
    const plan = `fs.writeFileSync('seen', fs.readdirSync('.').join()); ${ask()}`;

    expect((await run(plan, { settings, role: 'IMPLEMENT', toolbox })).kind).toBe('ok');
    expect((await workspace.exec({ argv: ['cat', 'seen'], timeoutMs: 10_000 })).stdout).toBe('.git,src');
  });

  it('is refused for a role without a shell', async () => {
    expect(await run(ask(), { settings })).toMatchObject({
      kind: 'unavailable',
      message: expect.stringContaining('run_command'),
    });
    expect(model.requests).toEqual([]);
  });
});

describe('a stand-in for Grok', () => {
  const plan = `await mcp(/url = "(.*)"/.exec(fs.readFileSync(process.env.HOME + '/.grok/config.toml', 'utf8'))[1], 'tools/list');
    await ask(process.env.GROK_MODELS_BASE_URL + '/responses', { model: args[4], input: [{ role: 'user', content: ${PROMPT} }], args });`;
  const environment = () => ({ PATH: `${join(installCli('grok', plan), '..')}:${process.env.PATH}`, XAI_API_KEY: KEY });

  it.each([
    ['Review the sum.', 'Review the sum.'],
    ['long '.repeat(40_000), 'Read all of /sandbox/gateway/prompt.md'],
  ])('is started with the documented flags, and a prompt that fits an argument (%#)', async (prompt, argument) => {
    responses.play({ SECURITY: [[approve]] });
    const result = await createExecutor('grok', environment(), { grok: { baseUrl: responses.url } }).run(
      agentCall(readers(), { prompt }),
    );

    expect(result.kind).toBe('ok');
    expect(responses.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(responses.requests[0].body.args).toEqual([
      ...['--no-auto-update', '-p', expect.stringContaining(argument), '-m', MODEL],
      ...['--cwd', '/workspace', '--output-format', 'json', '--always-approve'],
    ]);
  });

  it('needs its program and a key', async () => {
    const PATH = join(installCli('grok', ''), '..');
    expect(await chooseExecutor('auto', { PATH, XAI_API_KEY: KEY })).toEqual({ ok: true, name: 'grok' });
    expect((await chooseExecutor('grok', { PATH })).message).toContain('needs XAI_API_KEY');
    expect((await chooseExecutor('grok', {})).message).toContain('not on PATH');
  });
});
