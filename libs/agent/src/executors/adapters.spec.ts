import { executorSchema } from '@andon/settings';
import { EXECUTOR_ADAPTERS } from './adapters';
import { chooseExecutor } from './choose';
import { BUILT_IN_EXECUTORS, EXECUTOR_CREDENTIALS, executorSettingsProblems, isExecutorVariable } from './lookup';

it('gives no two adapters the same name', () => {
  expect(new Set(BUILT_IN_EXECUTORS).size).toBe(BUILT_IN_EXECUTORS.length);
});

it.each(BUILT_IN_EXECUTORS)('says what %s lacks in an empty environment', async (name) => {
  expect(await chooseExecutor(name, {})).toMatchObject({ ok: false, message: expect.stringMatching(/_KEY|PATH/) });
});

it('has an adapter for every key under executors in config.yaml', () => {
  const taken = new Set(EXECUTOR_ADAPTERS.flatMap(({ settings }) => settings));
  expect(taken).toEqual(new Set(Object.keys(executorSchema.shape)));
});

it('holds an executor to the keys that its adapter declares', () => {
  const keysRefused = (name, settings) => executorSettingsProblems(name, settings).map(([key]) => key);

  expect(keysRefused('codex', { models: {}, baseUrl: 'https://example.com' })).toEqual(['baseUrl']);
  expect(keysRefused('grok', { baseUrl: 'https://example.com' })).toEqual([]);
  expect(keysRefused('auto', { models: {} })).toEqual(['models']);
  expect(keysRefused('command', { command: ['mine'], api: 'openai' })).toEqual(['baseUrl', 'keyEnv', 'tools']);
});

it('knows the credentials and variables of the adapters', () => {
  expect(EXECUTOR_CREDENTIALS.get('ANTHROPIC_API_KEY')).toEqual(['anthropic', 'claude']);
  expect(['XAI_API_KEY', 'CODEX_HOME', 'EDITOR'].map(isExecutorVariable)).toEqual([true, true, false]);
});
