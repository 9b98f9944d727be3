import { effortFor, mostOutputTokensOf } from './model-limits';

it.each([
  ['claude-haiku-4-5-20251001', 'low', undefined],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'high', undefined],
  ['claude-sonnet-4-20250514', 'high', undefined],
  ['claude-opus-4-5', 'max', 'high'],
  ['claude-opus-4-6', 'max', 'max'],
  ['claude-haiku-5-5', 'xhigh', 'xhigh'],
  ['claude-opus-5-6', undefined, undefined],
  ['house-model', 'max', 'max'],
])('gives %s, when %s is asked for, the effort %s', (model, asked, given) => {
  expect(effortFor(model, asked)).toBe(given);
});

it.each([
  ['claude-haiku-4-5', 64_000],
  ['claude-haiku-5-5', 128_000],
  ['claude-opus-5-6', 128_000],
  ['gpt-6.1-sol', 128_000],
  ['claude-3-5-haiku-latest', undefined],
  ['', undefined],
])('takes the longest reply of "%s" to be %s', (model, tokens) => {
  expect(mostOutputTokensOf(model)).toBe(tokens);
});
