import { configSchema } from '@andon/settings';
import { modelFor } from '../executors/lookup';
import { affordableOutputTokens } from './allowance';
import { contextTokensOf, NO_TOKENS, pricingOf } from './pricing';

const tokens = { ...NO_TOKENS, input: 1000, output: 100 };
function priced(model, used = tokens, prices = {}) {
  const pricing = pricingOf(model, prices);
  return [pricing.costMicroUsd(used), pricing.estimated];
}

it("prefers the operator's price to the listed one", () => {
  const prices = { 'claude-haiku-4-5': { input: 7, output: 70, cacheRead: 1, cacheWrite: 9 } };

  expect(priced('claude-haiku-4-5')).toEqual([1500, false]);
  expect(priced('claude-haiku-4-5', tokens, prices)).toEqual([14_000, false]);
});

it('prices cache reads, and both kinds of cache write, apart', () => {
  const cached = { ...NO_TOKENS, cacheRead: 1000, cacheWrite: 3000, cacheWriteHour: 1000 };
  expect(priced('claude-haiku-4-5', cached)).toEqual([100 + 2500 + 2000, false]);
});

it.each(['anthropic', 'codex', 'grok'])('knows the price and context of every default model of %s', (executor) => {
  const config = configSchema.parse({});
  const models = Object.keys(config.models).map((tier) => modelFor(config, executor, tier));

  expect(models.map((model) => [priced(model)[1], contextTokensOf(model) > 200_000])).toEqual(
    Array(3).fill([false, true]),
  );
});

it.each([
  ['claude-sonnet-5-6', [2, 10, 0.1, 2.5, 4]],
  ['claude-sonnet-5-6-20261221', [2, 10, 0.1, 2.5, 4]],
  ['claude-opus-5-6', [4, 20, 0.2, 5, 8]],
])('charges %s its published prices', (model, dollarsPerMillion) => {
  const kinds = [
    { input: 10 },
    { output: 10 },
    { cacheRead: 10 },
    { cacheWrite: 10 },
    { cacheWrite: 10, cacheWriteHour: 10 },
  ];

  expect(kinds.map((kind) => priced(model, { ...NO_TOKENS, ...kind })[0] / 10)).toEqual(dollarsPerMillion);
  expect(contextTokensOf(model)).toBe(1_000_000);
});

it("prices an hour of cache at twice the operator's input price, and never below the short cache", () => {
  const written = { ...NO_TOKENS, cacheWrite: 30, cacheWriteHour: 10 };
  const costAt = (cacheWrite) => priced('own', written, { own: { input: 4, output: 1, cacheRead: 1, cacheWrite } })[0];

  expect([costAt(5), costAt(9)]).toEqual([20 * 5 + 10 * 8, 30 * 9]);
});

it('estimates an unknown model at the highest price of its family', () => {
  expect(priced('claude-sonnet-99')).toEqual([4500, true]);
  expect(priced('claude-haiku-99')).toEqual([1500, true]);
});

it.each(['', 'house-model', 'claude-novel-1', 'constructor'])('estimates "%s" at the highest price of all', (model) => {
  expect(priced(model)).toEqual([22_500, true]);
});

it('never charges nothing', () => {
  const free = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  expect(priced('house-model', tokens, { 'house-model': free })).toEqual([1, false]);
});

it.each([
  [0, 0],
  [Number.NaN, 0],
  [1509, 100],
  [1_000_000, 32_000],
])('finds the longest reply that %d covers', (microUsd, outputTokens) => {
  expect(affordableOutputTokens(32_000, microUsd, (output) => 500 + output * 10)).toBe(outputTokens);
});
