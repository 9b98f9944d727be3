import { SandboxUnavailableError } from '@andon/sandbox';
import { startScriptedModel, startScriptedResponses } from '@andon/scripted-model';
import { claudeEnvironment } from '@andon/testing';
import { READ_TOOLS, toolNameSchema } from '@andon/workflow';
import { readdirSync } from 'node:fs';
import { agentCall, approval, approve, MODEL, REPLY_MICRO_USD } from '../../test/call';
import { codexEnvironment } from '../../test/codex';
import { AGENT_LOOP, installCli } from '../../test/small-cli';
import { openWorkspace, toolboxOn } from '../../test/workspace';
import type { Executor } from '../executor';
import { createToolbox } from '../toolbox/toolbox';
import { EXECUTOR_ADAPTERS } from './adapters';
import { createExecutor } from './create';

const read = { tool: 'read_file', input: { path: 'src/sum.js' } };
const shell = (command) => ({ tool: 'run_command', input: { command } });
const EVERY_TOOL = { tools: toolNameSchema.options };

/** Where each API keeps the same facts of a request. */
const MESSAGES = {
  start: startScriptedModel,
  read: (body) => ({
    ...{ effort: body.output_config?.effort, brief: body.system ?? body.messages[0], outputLimit: body.max_tokens },
    tools: body.tools
      .map((tool) => tool.name.replace('mcp__andon__', ''))
      .filter((name) => name !== 'StructuredOutput'),
  }),
  refusal: '"is_error":true',
  countsEarly: true,
};
const RESPONSES = {
  start: startScriptedResponses,
  read: (body) => ({
    ...{ effort: body.reasoning?.effort, brief: body.input[0], outputLimit: body.max_output_tokens },
    tools: body.tools.flatMap((group) => group.tools ?? group).map((tool) => tool.name),
  }),
  refusal: '"output":"Refused',
  // It counts tokens only when a reply ends, so those of a broken one are estimated.
  countsEarly: false,
};

/** A short limit, doubled for as long as it runs out before `isUnderWay`, as it does on a busy machine. */
async function underShortLimit(runWithin, isUnderWay) {
  for (let limitMs = 400; ; limitMs *= 2) {
    const result = await runWithin(limitMs);
    if (isUnderWay(result) || limitMs > 20_000) return result;
  }
}

interface ExecutorUnderTest {
  /** The API that it speaks to its model. */
  api: typeof MESSAGES | typeof RESPONSES;
  /** Makes the executor, with this URL as its model's service. */
  executorAt(url: string): Executor;
  /** False where the conversation is a program's own, and Andon cannot add to it. */
  canAskAgain?: boolean;
  /** True where every write to the prompt cache is for an hour. */
  alwaysCachesForAnHour?: boolean;
  /** Like `executorAt`, for an executor that chooses how long the cache lasts by the agent's tools. */
  choosingCacheLifeAt?(url: string): Executor;
}

const KEY = { ANTHROPIC_API_KEY: 'dummy-key' };
const ownLoop = (url) => createExecutor('anthropic', { ANTHROPIC_BASE_URL: url, ...KEY });

/** By the folder of the adapter. */
const SUBJECTS: Record<string, ExecutorUnderTest> = {
  anthropic: { api: MESSAGES, executorAt: ownLoop, choosingCacheLifeAt: ownLoop },
  claude: {
    api: MESSAGES,
    executorAt: (url) => createExecutor('claude', claudeEnvironment(url)),
    // With a subscription, Claude Code keeps the cache for an hour.
    alwaysCachesForAnHour: true,
    choosingCacheLifeAt: (url) => createExecutor('claude', { ...claudeEnvironment(url, { signedIn: false }), ...KEY }),
  },
  codex: { api: RESPONSES, executorAt: (url) => createExecutor('codex', codexEnvironment(url)) },
  command: {
    api: MESSAGES,
    canAskAgain: false,
    executorAt(baseUrl) {
      const command = [installCli('mine', AGENT_LOOP), '{mcpUrl}', '{model}', '{effort}'];
      const mine = { command, api: 'anthropic', baseUrl, keyEnv: 'MY_KEY', tools: 'mcp' };
      return createExecutor('mine', { PATH: process.env.PATH, MY_KEY: 'dummy-key' }, { mine });
    },
  },
};

it('has the adapters of every folder in the list, and holds each folder to this contract', async () => {
  const entries = readdirSync(new URL('.', import.meta.url), { withFileTypes: true });
  const folders = entries.flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  const adapters = [];
  for (const folder of folders) adapters.push(...Object.values(await import(`./${folder}/adapter`)));

  expect(new Set(EXECUTOR_ADAPTERS)).toEqual(new Set(adapters));
  expect(Object.keys(SUBJECTS).sort()).toEqual(folders.sort());
});

describe.each(Object.entries(SUBJECTS))('the %s executor', (_, subject) => {
  const { api, executorAt, canAskAgain = true, alwaysCachesForAnHour, choosingCacheLifeAt } = subject;
  let model, workspace;
  beforeAll(async () => {
    model = await api.start();
    workspace = await openWorkspace({ 'src/sum.js': 'export const sum = "planted text";\n' });
  });
  afterAll(() => Promise.all([model.close(), workspace.close()]));

  const exists = async (path) =>
    (await workspace.exec({ argv: ['test', '-e', path], timeoutMs: 10_000 })).exitCode === 0;

  function run(turns, fields = {}, ...laterConversations) {
    model.play({ SECURITY: [turns, ...laterConversations] });
    return executorAt(model.url).run(agentCall(toolboxOn(workspace, { tools: READ_TOOLS }), fields));
  }

  it('runs tools, and gives the answer with its cost and transcript', async () => {
    const result = await run([read, approve]);

    expect(result).toMatchObject({ kind: 'ok', answer: approval, turns: 2 });
    expect(result.usage).toEqual({
      inputTokens: 2000,
      outputTokens: 200,
      cacheReadTokens: 0,
      cacheWriteTokens: 0,
      costMicroUsd: 2 * REPLY_MICRO_USD,
      estimated: false,
    });
    expect(model.requests[1].text).toContain('planted text');
    expect(result.transcript).toMatch(/\[tool read_file\].*src\/sum\.js.*planted text.*\[answer\].*Only arithmetic/s);
  });

  it("sends the brief, prompt, model, effort and run, and only the role's tools", async () => {
    await run([approve], { effort: 'high' });

    const [{ headers, body, text }] = model.requests;
    expect(headers).toMatchObject({ 'x-andon-run': 'run-0123456789', 'x-andon-role': 'SECURITY' });
    expect(body).toMatchObject({ model: MODEL, stream: true });
    expect(api.read(body).effort).toBe('high');
    expect(JSON.stringify(api.read(body).brief)).toContain('You review changes.');
    expect(text).toContain('Review the sum.');
    expect(text).toContain('changes_requested');
    expect(api.read(body).tools.sort()).toEqual([...READ_TOOLS].sort());
  });

  it('delivers a prompt and a brief of 200 kB each, whole', async () => {
    const [prompt, system] = ['prompt é '.repeat(22_000), 'brief é '.repeat(25_000)].map((text) => `${text}end`);

    expect((await run([approve], { prompt, system })).kind).toBe('ok');
    expect(model.requests[0].text.includes(prompt) && model.requests[0].text.includes(system)).toBe(true);
  });

  it('delivers a tool result of the largest size, whole', async () => {
    const toolbox = toolboxOn(workspace, EVERY_TOOL);
    await run([shell('yes 1 | head -n 14000'), approve], { toolbox });
    expect(model.requests[1].text.includes('1\\n'.repeat(14_000))).toBe(true);
  });

  it('runs one test by name, and tells the model why it failed', async () => {
    const checks = [
      `echo "require('node:test')('adds', () => { throw Error('off by ' + 1); })" >/tmp/a.js; node --test /tmp/a.js`,
    ];
    const toolbox = toolboxOn(workspace, { ...EVERY_TOOL, checks });
    await run([{ tool: 'run_tests', input: { name: 'adds' } }, approve], { toolbox });
    expect(model.requests[1].text).toMatch(/FAILED adds.*off by 1/);
  });

  it('refuses and records a tool that the role does not hold, and goes on', async () => {
    const toolbox = toolboxOn(workspace, { tools: READ_TOOLS });
    const result = await run([{ tool: 'write_file', input: { path: 'new.js', content: 'x' } }, approve], { toolbox });

    expect(result.kind).toBe('ok');
    expect(toolbox.calls).toEqual([{ tool: 'write_file', refused: true, detail: expect.stringContaining('new.js') }]);
    expect(result.transcript).toContain('Refused');
    expect(model.requests[1].text).toContain(api.refusal);
    expect(await exists('new.js')).toBe(false);
  });

  it('reports the next call before it is made, each tool, and the cost so far', async () => {
    const reports = [];
    const onProgress = (progress) => reports.push({ ...progress, requests: model.requests.length });
    await run([read, approve], { onProgress });

    const covering = (requests) =>
      reports.find((report) => report.requests === requests && report.activity.startsWith('thinking'));
    expect(covering(0).largestCallMicroUsd).toBeGreaterThan(api.read(model.requests[0].body).outputLimit * 10);
    expect(reports).toContainEqual(
      expect.objectContaining({
        activity: 'read_file src/sum.js',
        usage: expect.objectContaining({ costMicroUsd: REPLY_MICRO_USD }),
      }),
    );
    expect(reports.findLast((report) => report.requests === 1).activity).toMatch(/^thinking/);
  });

  it('prices cache reads and writes', async () => {
    const { usage } = await run([
      { ...approve, usage: { cache_read_input_tokens: 5000, cache_creation_input_tokens: 400 } },
    ]);
    const costMicroUsd = REPLY_MICRO_USD + 5000 * 0.2 + 400 * (alwaysCachesForAnHour ? 4 : 2.5);
    expect(usage).toMatchObject({ cacheReadTokens: 5000, cacheWriteTokens: 400, costMicroUsd });
  });

  it.each([
    ['prose', { text: 'Looks fine to me.' }, /without a structured answer/],
    ['nothing', { text: '' }, /without a structured answer/],
    ['an answer of another shape', { answer: { verdict: 'fine' } }, /schema/],
    ['an approval with a blank summary', { answer: { ...approval, summary: ' \n' } }, /summary/],
    ['an approval that was refused', { ...approve, stop: 'refusal' }, /refused/],
    ['an approval that was cut off', { ...approve, stop: 'max_tokens' }, /cut off/],
    ['an approval that overran the context', { ...approve, stop: 'model_context_window_exceeded' }, /context/],
    ['an approval that the service disowns', { ...approve, stop: 'schema_enforcement_failed' }, /schema/],
    ['an approval with an unknown stop reason', { ...approve, stop: 'something_new' }, /something_new/],
  ])('never takes %s for an answer', async (_, turn, message) => {
    const result = await run([turn]);

    expect(result).toMatchObject({ kind: 'failed', message: expect.stringMatching(message) });
    expect(result.usage.costMicroUsd).toBeGreaterThanOrEqual(REPLY_MICRO_USD);
    expect(model.requests.length).toBeLessThanOrEqual(3);
  });

  if (canAskAgain) {
    it('asks once more for an answer that does not fit', async () => {
      expect(await run([{ answer: { verdict: 'fine' } }, approve])).toMatchObject({ kind: 'ok', turns: 2 });
    });

    it('goes on after a reply that holds only thinking', async () => {
      expect(await run([{ text: '', thinking: 'Hm.' }, approve], {}, [approve])).toMatchObject({
        kind: 'ok',
        turns: 2,
      });
    });
  }

  if (api === MESSAGES) {
    it("gives a refusal's category and explanation, and asks no other model", async () => {
      const stopDetails = { category: 'cyber', explanation: 'Planted cause.', recommended_model: 'claude-opus-4-8' };

      expect(await run([{ text: '', stop: 'refusal', stopDetails }], {}, [approve])).toMatchObject({
        kind: 'failed',
        message: expect.stringMatching(/refused.*cyber.*Planted cause.*claude-opus-4-8/),
      });
      expect(model.requests).toHaveLength(1);
    });

    it('takes no answer from a fallback model that took over in mid-reply', async () => {
      expect(await run([{ ...approve, fallback: 'claude-opus-4-8' }])).toMatchObject({
        kind: 'wrong_model',
        message: expect.stringContaining('claude-opus-4-8'),
      });
    });

    it.each([
      ['claude-haiku-4-5', undefined],
      ['claude-sonnet-4-6', 'high'],
    ])('gives %s only an effort that it takes', async (asked, effort) => {
      expect((await run([approve], { model: asked, effort: 'xhigh' })).kind).toBe('ok');
      expect(api.read(model.requests[0].body).effort).toBe(effort);
    });

    it('explains a model that needs data retention', async () => {
      const message = 'In order to access this model, your organization or workspace must have data retention enabled.';
      expect(await run([{ status: 400, message }])).toMatchObject({
        kind: 'unavailable',
        message: expect.stringMatching(/30 days.*auto-best/),
      });
    });
  } else {
    it("brings the turn's state back in each later request, be it Codex's, a retry or a correction", async () => {
      await run([{ ...read, breaks: 'close' }], {}, [read, { text: 'Fine.' }, approve]);
      const states = model.requests.map(({ headers }) => headers['x-codex-turn-state']);
      expect(states).toEqual([undefined, 'state-1', 'state-1', 'state-1']);

      await run([{ text: 'Fine.' }, approve]);
      expect(model.requests[1].headers['x-codex-turn-state']).toBe('state-1');
    });
  }

  it('knows the price and the longest reply of the default model', async () => {
    const { usage } = await run([approve], { prices: {}, allowanceMicroUsd: 20_000_000 });

    expect(usage).toMatchObject({ costMicroUsd: REPLY_MICRO_USD, estimated: false });
    expect(api.read(model.requests[0].body).outputLimit).toBe(128_000);
  });

  it('does not stake a small budget on a long reply', async () => {
    expect((await run([approve], { allowanceMicroUsd: 1_000_000 })).kind).toBe('ok');
    expect(api.read(model.requests[0].body).outputLimit).toBeLessThanOrEqual(32_000);
  });

  if (choosingCacheLifeAt) {
    it('keeps the cache for an hour while the agent can run commands, and pays for that', async () => {
      const turn = { ...approve, usage: { cache_creation_input_tokens: 400 } };
      const costWith = async (tools) => {
        model.play({ SECURITY: [[turn]] });
        return (await choosingCacheLifeAt(model.url).run(agentCall(toolboxOn(workspace, tools)))).usage.costMicroUsd;
      };

      expect(await costWith(EVERY_TOOL)).toBe(REPLY_MICRO_USD + 400 * 4);
      expect(await costWith({ tools: READ_TOOLS })).toBe(REPLY_MICRO_USD + 400 * 2.5);
    });
  }

  it.each([{ stop: 'max_tokens' }, { stop: 'refusal' }, { model: 'claude-haiku-5-5' }])(
    'runs no tool of a reply with %j',
    async (fault) => {
      await run([{ ...shell('touch unwanted'), ...fault }, approve], { toolbox: toolboxOn(workspace, EVERY_TOOL) });
      expect(await exists('unwanted')).toBe(false);
    },
  );

  it('notices that another model answered, and accepts a snapshot of the one asked for', async () => {
    expect(await run([read, { ...approve, model: 'claude-haiku-5-5' }])).toMatchObject({
      kind: 'wrong_model',
      message: expect.stringContaining('claude-haiku-5-5'),
    });
    expect(await run([{ ...approve, model: `${MODEL}-20261001` }])).toMatchObject({
      kind: 'ok',
      usage: { costMicroUsd: REPLY_MICRO_USD, estimated: false },
    });
  });

  it('reports a limit at once, with the cost so far', async () => {
    const result = await run([read, { status: 429, headers: { 'retry-after': '3600' } }]);

    expect(result).toMatchObject({ kind: 'limited', usage: { costMicroUsd: REPLY_MICRO_USD } });
    expect(model.requests).toHaveLength(2);
  });

  it.each([
    [400, 'failed'],
    [401, 'login_expired'],
    [404, 'unavailable'],
  ])('reads a lasting HTTP %d as %s, after a bounded number of free tries', async (status, kind) => {
    const result = await run([{ status, message: 'planted cause' }]);

    expect(result).toMatchObject({ kind, usage: { costMicroUsd: 0 } });
    expect(model.requests.length).toBeLessThanOrEqual(4);
  });

  it('rides out a passing overload', async () => {
    expect(await run([{ status: 529 }], {}, [approve])).toMatchObject({
      kind: 'ok',
      usage: { costMicroUsd: REPLY_MICRO_USD },
    });
  });

  it.each(['error', 'close'])('charges a stream that breaks with %s, and tries again', async (breaks) => {
    const { kind, usage } = await run([{ ...approve, breaks }], {}, [approve]);

    expect([kind, usage.estimated]).toEqual(['ok', true]);
    if (api.countsEarly) expect(usage.inputTokens).toBe(2000);
    else expect(usage.inputTokens).toBeGreaterThan(2000);
    expect(usage.costMicroUsd).toBeGreaterThan(REPLY_MICRO_USD + 2000);
  });

  it('ends at its deadline, and charges the call that never returned', async () => {
    const result = await underShortLimit(
      (timeoutMs) => run([{ hang: true }], { timeoutMs }),
      () => model.requests.length > 0,
    );

    expect(result).toMatchObject({ kind: 'timed_out', usage: { estimated: true } });
    expect(result.usage.costMicroUsd).toBeGreaterThan(0);
  });

  it('does not take a slow tool for silence', async () => {
    const toolbox = toolboxOn(workspace, EVERY_TOOL);
    const result = await underShortLimit(
      (idleTimeoutMs) => run([shell(`sleep ${(idleTimeoutMs + 200) / 1000}`), approve], { toolbox, idleTimeoutMs }),
      ({ kind }) => kind !== 'timed_out',
    );
    expect([result.kind, result.turns]).toEqual(['ok', 2]);
  });

  it('ends a running command when it is cancelled', async () => {
    const cancel = new AbortController();
    const onProgress = ({ activity }) => activity.startsWith('run_command') && setTimeout(() => cancel.abort(), 300);
    const fields = { toolbox: toolboxOn(workspace, EVERY_TOOL), signal: cancel.signal, onProgress };
    const result = await run([shell('sleep 30; touch late'), approve], fields);

    expect(result).toMatchObject({ kind: 'failed', usage: { costMicroUsd: REPLY_MICRO_USD } });
    expect([await exists('late'), model.requests.length]).toEqual([false, 1]);
  });

  it.each([
    ['over_budget', { allowanceMicroUsd: 0 }],
    ['over_budget', { allowanceMicroUsd: 5000 }],
    ['failed', { signal: AbortSignal.abort() }],
  ])('makes no call and reports %s with %j', async (kind, fields) => {
    expect(await run([approve], fields)).toMatchObject({ kind, turns: 0, usage: { costMicroUsd: 0 } });
    expect(model.requests).toEqual([]);
  });

  it('stops before a call that could pass the allowance', async () => {
    const allowanceMicroUsd = 60_000;
    const { kind, usage } = await run([read], { allowanceMicroUsd });

    expect([kind, usage.costMicroUsd]).toEqual(['over_budget', model.requests.length * REPLY_MICRO_USD]);
    expect(model.requests.length).toBeGreaterThan(5);
    for (const [before, { body }] of model.requests.entries()) {
      expect(before * REPLY_MICRO_USD + 2000 + api.read(body).outputLimit * 10).toBeLessThanOrEqual(allowanceMicroUsd);
    }
  });

  it('makes each call only once its money is set aside, and stops when no more comes', async () => {
    const callsWhenAsked = [];
    let granted = 0;
    async function reserve({ spentMicroUsd, neededMicroUsd }) {
      if (neededMicroUsd <= granted && spentMicroUsd < 3 * REPLY_MICRO_USD) return granted;
      await new Promise((resolve) => setTimeout(resolve, 50));
      callsWhenAsked.push([model.requests.length, spentMicroUsd / REPLY_MICRO_USD]);
      return (granted = spentMicroUsd < 3 * REPLY_MICRO_USD ? neededMicroUsd : spentMicroUsd);
    }
    expect(await run([read, read, read, approve], { reserve })).toMatchObject({ kind: 'over_budget', turns: 3 });
    expect(model.requests).toHaveLength(3);
    expect(callsWhenAsked).toEqual(
      expect.arrayContaining([
        [0, 0],
        [3, 3],
      ]),
    );
    expect(callsWhenAsked.filter(([made, paid]) => made !== paid)).toEqual([]);
  });

  it('stops after its last turn', async () => {
    expect(await run([read], { maxTurns: 3 })).toMatchObject({ kind: 'failed', turns: 3 });
    expect(model.requests).toHaveLength(3);
  });

  it('rejects when the sandbox fails, and does not let the model answer without it', async () => {
    const broken = { ...workspace, exec: () => Promise.reject(new SandboxUnavailableError('No namespaces.')) };

    await expect(run([read, approve], { toolbox: toolboxOn(broken) })).rejects.toThrow(SandboxUnavailableError);
    expect(model.requests).toHaveLength(1);
  });
});

// Side by side, as these wait for seconds between their tries. Under it.concurrent, jest refuses a late import.
describe('every executor', () => {
  const forEvery = (check) =>
    Promise.all(
      Object.entries(SUBJECTS).map(([name, { api, executorAt }]) =>
        check(async (turn, fields) => {
          const own = await api.start({ SECURITY: [[turn]] });
          const toolbox = createToolbox({ tools: [], signal: new AbortController().signal });
          const running = executorAt(own.url).run(agentCall(toolbox, fields));
          return { name, ...(await running.finally(() => own.close())), tries: own.requests.length };
        }),
      ),
    );

  it('reads a lasting overload as unavailable, after a bounded number of free tries', async () => {
    const results = await forEvery((run) => run({ status: 529 }));

    expect(results).toMatchObject(
      Object.keys(SUBJECTS).map((name) => ({ name, kind: 'unavailable', usage: { costMicroUsd: 0 } })),
    );
    expect(results.filter(({ tries }) => tries < 2 || tries > 4)).toEqual([]);
  });

  it.each([
    { status: 429, error: { details: { error_code: 'enforced_spend_limit_reached' } } },
    { status: 400, message: 'Your credit balance is too low to access the Anthropic API.' },
  ])('does not wait for money after %j', async (turn) => {
    const message = expect.stringContaining('Add credit');
    expect(await forEvery((run) => run(turn))).toMatchObject(
      Object.keys(SUBJECTS).map((name) => ({ name, kind: 'unavailable', message, usage: { costMicroUsd: 0 } })),
    );
  });

  it('gives up on a stream that goes silent', async () => {
    const results = await forEvery((run) =>
      underShortLimit(
        (idleTimeoutMs) => run({ ...approve, breaks: 'silence' }, { idleTimeoutMs }),
        ({ usage }) => usage.outputTokens > 0,
      ),
    );

    const message = expect.stringContaining('silent');
    expect(results).toMatchObject(Object.keys(SUBJECTS).map((name) => ({ name, kind: 'timed_out', message })));
    expect(results.filter(({ usage }) => usage.inputTokens < 1000)).toEqual([]);
  });
});
