import { addUsage, NO_USAGE, type Usage } from '@andon/run';
import type { Price } from '@andon/settings';
import { z } from 'zod';
import { isSameModel } from '../faults';
import type { CacheLife } from './cache-life';
import { NO_TOKENS, pricingOf, type Tokens } from './pricing';

export const count = z.int().nonnegative().nullish();

/** The `usage` of the Messages API. A stream reports it twice, and leaves out what did not change. */
export const reportedUsageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  cache_creation: z.object({ ephemeral_1h_input_tokens: count }).nullish(),
});
export type ReportedUsage = z.infer<typeof reportedUsageSchema>;

/** Code and prose take three to four bytes a token, so this errs high. */
export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 2);

interface OpenCall {
  model: string;
  expectedPromptTokens: number;
  reported: Tokens;
  streamedTokens: number;
}

const promptTokensOf = (tokens: Tokens): number => tokens.input + tokens.cacheRead + tokens.cacheWrite;

/** Adds up what the model calls of one agent cost, including those that never finished. */
export class Meter {
  usage: Usage = NO_USAGE;
  /** The size of the conversation when the last call finished, that call's reply included. */
  contextTokens = 0;
  private call: OpenCall | undefined;

  constructor(
    private readonly model: string,
    private readonly prices: Record<string, Price>,
  ) {}

  get isOpen(): boolean {
    return this.call !== undefined;
  }

  /** The most that a call can cost: the cache misses, and the reply takes every token allowed. */
  largestCallMicroUsd(promptTokens: number, output: number, cacheLife: CacheLife): number {
    const pricing = pricingOf(this.model, this.prices);
    const cacheWriteHour = cacheLife === '1h' ? promptTokens : 0;
    return Math.max(
      pricing.costMicroUsd({ ...NO_TOKENS, output, cacheWrite: promptTokens, cacheWriteHour }),
      pricing.costMicroUsd({ ...NO_TOKENS, output, input: promptTokens }),
    );
  }

  open(expectedPromptTokens: number): void {
    this.abandon();
    this.call = { model: this.model, expectedPromptTokens, reported: NO_TOKENS, streamedTokens: 0 };
  }

  record(usage: ReportedUsage, model?: string): void {
    if (!this.call) return;
    const before = this.call.reported;
    // A snapshot of the model asked for has that model's price.
    if (model !== undefined && !isSameModel(this.model, model)) this.call.model = model;
    this.call.reported = {
      input: usage.input_tokens ?? before.input,
      output: usage.output_tokens ?? before.output,
      cacheRead: usage.cache_read_input_tokens ?? before.cacheRead,
      cacheWrite: usage.cache_creation_input_tokens ?? before.cacheWrite,
      cacheWriteHour: usage.cache_creation?.ephemeral_1h_input_tokens ?? before.cacheWriteHour,
    };
  }

  /** A piece of a streamed reply. The pieces give the reply's size if the stream breaks. */
  recordDelta(delta: object): void {
    const pieces = Object.entries(delta).filter(([field]) => ['text', 'thinking', 'partial_json'].includes(field));
    if (this.call) this.call.streamedTokens += estimateTokens(pieces.map(([, piece]) => String(piece)).join(''));
  }

  finish(): void {
    if (!this.call) return;
    const { reported, model } = this.call;
    // A gateway that reports no tokens has not made the call free.
    const isReported = promptTokensOf(reported) > 0;
    const tokens = isReported ? reported : assumedTokens(this.call);
    this.call = undefined;
    this.contextTokens = promptTokensOf(tokens) + tokens.output;
    this.charge(tokens, { model, assumed: !isReported });
  }

  /** The call broke or was cut short, so its size is assumed. */
  abandon(): void {
    if (this.call) this.charge(assumedTokens(this.call), { model: this.call.model, assumed: true });
    this.call = undefined;
  }

  /** The service turned the call away. That is free, unless a reply had begun. */
  reject(): void {
    if (this.call?.reported === NO_TOKENS) this.call = undefined;
    this.abandon();
  }

  charge(tokens: Tokens, { model = this.model, assumed = false } = {}): void {
    const pricing = pricingOf(model, this.prices);
    this.usage = addUsage(this.usage, {
      inputTokens: tokens.input,
      outputTokens: tokens.output,
      cacheReadTokens: tokens.cacheRead,
      cacheWriteTokens: tokens.cacheWrite,
      costMicroUsd: pricing.costMicroUsd(tokens),
      estimated: assumed || pricing.estimated,
    });
  }
}

const assumedTokens = ({ reported, expectedPromptTokens, streamedTokens }: OpenCall): Tokens => ({
  ...reported,
  input: promptTokensOf(reported) > 0 ? reported.input : expectedPromptTokens,
  output: Math.max(reported.output, streamedTokens),
});
