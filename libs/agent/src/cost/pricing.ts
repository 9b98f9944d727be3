import type { Price } from '@andon/settings';
import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { recentModel } from './recent-models';

export interface Tokens {
  /** Neither read from the cache nor written to it. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  cacheWriteHour: number;
}

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWriteHour: 0 };

export interface Pricing {
  /** True when the model's own price is not known. */
  estimated: boolean;
  /** Of one call: some models charge more for every token of a long prompt. */
  costMicroUsd(tokens: Tokens): number;
}

const ANTHROPIC = { providerId: 'anthropic' };
export const SMALLEST_CONTEXT_TOKENS = 200_000;
/** Anthropic's price of writing to the cache for an hour, as a multiple of the input price. */
const HOUR_OF_CACHE = 2;

/** The operator's price, else the listed one, else the highest of the model's family, else the highest of all. */
export function pricingOf(model: string, prices: Record<string, Price>): Pricing {
  const own = Object.hasOwn(prices, model) ? prices[model] : recentModel(model)?.price;
  if (own) return rounded(false, (tokens) => costAt(own, tokens));
  if (calcPrice({}, model)) return rounded(false, (tokens) => listedCost(model, tokens));

  const known = findProvider(ANTHROPIC)?.models.map(({ id }) => id) ?? [];
  const family = known.filter((id) => familyOf(id) !== undefined && familyOf(id) === familyOf(model));
  const peers = family.length > 0 ? family : known;
  return rounded(true, (tokens) => Math.max(...peers.map((id) => listedCost(id, tokens))));
}

export const contextTokensOf = (model: string): number =>
  recentModel(model)?.contextTokens ?? calcPrice({}, model)?.model.context_window ?? SMALLEST_CONTEXT_TOKENS;

const familyOf = (model: string): string | undefined => /claude-(?:[\d.]+-)*([a-z]{3,})/.exec(model)?.[1];

// The first rounding drops floating-point noise, which the second would turn into a whole unit.
const rounded = (estimated: boolean, cost: (tokens: Tokens) => number): Pricing => ({
  estimated,
  costMicroUsd: (tokens) => Math.max(1, Math.ceil(Number(cost(tokens).toFixed(4)))),
});

// Dollars per million tokens are micro-dollars per token.
function costAt(price: Price, { input, output, cacheRead, cacheWrite, cacheWriteHour }: Tokens): number {
  const hourSurcharge = Math.max(0, HOUR_OF_CACHE * price.input - price.cacheWrite);
  const cache = cacheRead * price.cacheRead + cacheWrite * price.cacheWrite + cacheWriteHour * hourSurcharge;
  return input * price.input + output * price.output + cache;
}

function listedCost(model: string, tokens: Tokens): number {
  const usage = {
    input_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite,
    output_tokens: tokens.output,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    cache_write_1h_tokens: Math.min(tokens.cacheWriteHour, tokens.cacheWrite),
  };
  const listed = calcPrice(usage, model);
  if (!listed) throw new Error(`The price list names ${model} but gives no price for it.`);
  return listed.total_price * 1_000_000;
}
