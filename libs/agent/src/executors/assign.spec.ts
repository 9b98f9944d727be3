import { configSchema } from '@andon/settings';
import { READ_TOOLS, toolsOfRole } from '@andon/workflow';
import { assignExecutor } from './assign';

const OWN = { command: ['mine'], api: 'openai', baseUrl: 'https://example.com', keyEnv: 'MY_KEY', tools: 'own' };

function assign(fields, { on = 'anthropic', available = [], tools, ...settings } = {}) {
  const agent = { name: 'a', agentType: 'REVIEW', model: 'auto-best', ...fields };
  const config = configSchema.parse({ executors: { mine: OWN }, ...settings });
  const choose = async (name) =>
    available.includes(name) ? { ok: true, name } : { ok: false, message: 'It is absent.' };
  return assignExecutor(agent, tools ?? toolsOfRole(agent.agentType), { config, choose, runExecutor: on });
}

it("gives a tier the model of the agent's executor", async () => {
  expect(await assign({})).toEqual({ ok: true, executor: 'anthropic', model: 'claude-opus-5-6' });
  expect(await assign({ executor: 'codex' }, { available: ['codex'] })).toEqual({
    ok: true,
    executor: 'codex',
    model: 'gpt-6-astra',
  });
  const executors = { codex: { models: { 'auto-best': 'gpt-5.5' } } };
  expect((await assign({}, { on: 'codex', executors })).model).toBe('gpt-5.5');
});

it('refuses an agent whose own executor is absent', async () => {
  expect(await assign({ executor: 'codex' })).toMatchObject({
    code: 'executor_unavailable',
    message: expect.stringContaining('It is absent.'),
  });
});

it("takes a harness where it is available, and otherwise says that it took the run's executor", async () => {
  const agent = { model: 'auto-standard', prefers: { executor: 'codex', model: 'gpt-5.5' } };
  expect(await assign(agent, { available: ['codex'] })).toEqual({ ok: true, executor: 'codex', model: 'gpt-5.5' });
  expect(await assign(agent)).toMatchObject({
    executor: 'anthropic',
    model: 'claude-sonnet-5-6',
    note: expect.stringContaining('prefers codex'),
  });
});

it('lets the API stand for Claude Code', async () => {
  const agent = { prefers: { executor: 'claude', model: 'claude-haiku-4-5' } };
  const assigned = { ok: true, executor: 'anthropic', model: 'claude-haiku-4-5' };
  expect(await assign(agent, { available: ['claude'] })).toEqual(assigned);
  expect(await assign(agent, { on: 'codex', available: ['anthropic'] })).toEqual(assigned);
});

it('holds the model of any executor to allowedModels', async () => {
  const assigned = await assign({ executor: 'codex' }, { available: ['codex'], allowedModels: ['claude-opus-5-6'] });
  expect(assigned).toMatchObject({ code: 'bad_configuration', message: expect.stringContaining('gpt-6-astra') });
});

it.each([
  ['SECURITY', undefined, false],
  ['FOREMAN', undefined, false],
  ['IMPLEMENT', [...READ_TOOLS, 'write_file', 'edit_file', 'delete_file'], false],
  ['IMPLEMENT', [...READ_TOOLS, 'run_command'], false],
  ['IMPLEMENT', undefined, true],
  ['TRIAGE', undefined, true],
])('lets a CLI with its own tools be %s with %j: %s', async (agentType, tools, ok) => {
  expect((await assign({ agentType }, { on: 'mine', tools })).ok).toBe(ok);
});
