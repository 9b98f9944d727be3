import Anthropic from '@anthropic-ai/sdk';
import { startScriptedModel } from './server';

let model;
beforeEach(async () => {
  model = await startScriptedModel();
});
afterEach(() => model.close());

const opening = [{ role: 'user', content: 'Go.' }];
const secondTurn = [...opening, { role: 'assistant', content: 'Yes.' }, { role: 'user', content: 'More.' }];

function ask({ run = 'run-a', role = 'SPEC', streamed = false, ...fields } = {}) {
  const defaultHeaders = { 'x-andon-run': run, 'x-andon-role': role };
  const { messages } = new Anthropic({ baseURL: model.url, apiKey: 'dummy', maxRetries: 0, defaultHeaders });
  const body = { model: 'some-model', max_tokens: 100, messages: opening, ...fields };
  return streamed ? messages.stream(body).finalMessage() : messages.create(body);
}
const said = async (options) => (await ask(options)).content[0].text;

describe.each([true, false])('with streaming %s', (streamed) => {
  it('plays a tool call and then an answer', async () => {
    model.play({ SPEC: [[{ tool: 'search', input: { pattern: 'é' }, thinking: 'Hm.' }, { answer: { done: true } }]] });

    expect(await ask({ streamed })).toMatchObject({
      model: 'some-model',
      stop_reason: 'tool_use',
      content: [{ thinking: 'Hm.' }, { type: 'tool_use', name: 'search', input: { pattern: 'é' } }],
      usage: { input_tokens: 1000, output_tokens: 100 },
    });
    expect(await said({ streamed, messages: secondTurn })).toBe('{"done":true}');
  });

  it('claims the scripted model and stop reason', async () => {
    model.play({ SPEC: [[{ text: 'No.', stop: 'refusal', model: 'another' }]] });
    expect(await ask({ streamed })).toMatchObject({ model: 'another', stop_reason: 'refusal' });
  });
});

it('counts conversations per run and repeats the last', async () => {
  model.play({ SPEC: [[{ text: 'first' }], [{ text: 'second' }]] });
  const replies = [await said(), await said({ run: 'run-b' }), await said(), await said()];

  expect(replies).toEqual(['first', 'first', 'second', 'second']);
  expect(model.from('SPEC').map((request) => request.conversation)).toEqual([1, 1, 2, 3]);
});

it('starts afresh when given a new script', async () => {
  model.play({ SPEC: [[{ text: 'old' }]] });
  await ask();
  model.play({ SPEC: [[{ text: 'first' }], [{ text: 'second' }]] });

  expect(await said()).toBe('first');
  expect(model.requests).toHaveLength(1);
});

it('uses the names under which Claude Code offers tools and takes answers', async () => {
  model.play({ SPEC: [[{ tool: 'search', input: {} }, { answer: { done: true } }]] });
  const tools = [{ name: 'mcp__andon__search' }, { name: 'StructuredOutput' }];

  expect((await ask({ tools })).content[0].name).toBe('mcp__andon__search');
  expect((await ask({ tools, messages: secondTurn })).content[0]).toMatchObject({
    name: 'StructuredOutput',
    input: { done: true },
  });
});

it('fails with the scripted status, headers and message', async () => {
  model.play({ SPEC: [[{ status: 429, headers: { 'retry-after': '7' }, message: 'Slow down.' }]] });
  const error = await ask().catch((thrown) => thrown);
  expect([error.status, error.headers.get('retry-after'), error.apiMessage]).toEqual([429, '7', 'Slow down.']);
});

it('refuses a role without a script, and a body that is no request', async () => {
  await expect(ask({ role: 'FOREMAN' })).rejects.toThrow('no turn for the role "FOREMAN"');
  expect((await fetch(`${model.url}/v1/messages`, { method: 'POST', body: '' })).status).toBe(400);
});
