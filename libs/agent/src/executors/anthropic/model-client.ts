import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { FEWEST_OUTPUT_TOKENS, outputTokensFor } from '../../cost/allowance';
import { cacheLifeFor, type CacheLife } from '../../cost/cache-life';
import { estimateTokens } from '../../cost/meter';
import { contextTokensOf, SMALLEST_CONTEXT_TOKENS } from '../../cost/pricing';
import { reserveReply } from '../../cost/reply-limit';
import type { AgentCall, Fault } from '../../executor';
import type { CallTracker } from '../../call-tracker';
import { History } from './history';
import { send } from './send';

const RETRY_DELAYS_MS = [500, 1000, 2000];

type Prefix = Omit<Anthropic.MessageStreamParams, 'messages' | 'max_tokens'>;

/** Gets the model's next reply within the allowance and the context, through passing faults of the service. */
export class ModelClient<T> {
  readonly history: History;
  private readonly prefixes: Record<CacheLife, Prefix>;
  private readonly usualOutputTokens: number;

  constructor(
    private readonly client: Anthropic,
    private readonly tracker: CallTracker<T>,
  ) {
    this.history = new History(tracker.call.prompt);
    this.prefixes = { '5m': prefixOf(tracker.call, '5m'), '1h': prefixOf(tracker.call, '1h') };
    this.usualOutputTokens = outputTokensFor(tracker.call.effort);
  }

  async next(): Promise<Anthropic.Message | Fault> {
    const { tracker, history } = this;
    const delaysMs = [...RETRY_DELAYS_MS];
    if (this.isFull) this.startOver();

    for (;;) {
      tracker.signal.throwIfAborted();
      const cacheLife = this.canAfford('1h') ? cacheLifeFor(tracker.call.toolbox) : '5m';
      const limit = await reserveReply(tracker, this.promptTokens, cacheLife);
      if (limit.tokens < FEWEST_OUTPUT_TOKENS) return tracker.overBudget();
      tracker.announceModelCall(limit.costMicroUsd);

      const request = { ...this.prefixes[cacheLife], max_tokens: limit.tokens, messages: history.messages };
      const sent = await send(this.client, request, this.promptTokens, tracker);
      if ('message' in sent) {
        if (sent.message.stop_reason === 'model_context_window_exceeded' && this.startOver()) continue;
        return sent.message.stop_reason === 'max_tokens' && limit.isShort ? tracker.overBudget() : sent.message;
      }
      if (sent.recovery === 'start_over' && this.startOver()) continue;
      const delayMs = sent.recovery === 'retry' ? delaysMs.shift() : undefined;
      if (delayMs === undefined) return sent.fault;
      tracker.note('retry', sent.fault.message);
      await sleep(delayMs, undefined, { signal: tracker.signal });
    }
  }

  private get promptTokens(): number {
    const hasReply = this.history.messages.some(({ role }) => role === 'assistant');
    const known = hasReply ? this.tracker.meter.contextTokens : estimateTokens(JSON.stringify(this.prefixes['1h']));
    return known + this.history.unsentTokens;
  }

  private canAfford(cacheLife: CacheLife): boolean {
    const { meter, mostLeftMicroUsd } = this.tracker;
    return meter.largestCallMicroUsd(this.promptTokens, this.usualOutputTokens, cacheLife) <= mostLeftMicroUsd;
  }

  /** A context of a million tokens can outgrow the budget long before it is full. */
  private get isFull(): boolean {
    const mostTokens = contextTokensOf(this.tracker.call.model);
    const roomTokens = this.canAfford('5m') ? mostTokens : Math.min(mostTokens, SMALLEST_CONTEXT_TOKENS);
    return this.promptTokens + this.usualOutputTokens > roomTokens;
  }

  private startOver(): boolean {
    if (!this.history.canStartOver) return false;
    this.history.startOver();
    this.tracker.note('context', 'The context was full. The agent goes on from its prompt and a log of its work.');
    return true;
  }
}

/** The same in every request. One cache mark ends the brief, which other runs share, and one follows the messages. */
function prefixOf<T>({ model, system, toolbox, effort, answerSchema }: AgentCall<T>, ttl: CacheLife): Prefix {
  const cache = { type: 'ephemeral', ...(ttl === '1h' && { ttl }) } as const;
  return {
    model,
    cache_control: cache,
    system: system.trim() ? [{ type: 'text', text: system, cache_control: cache }] : undefined,
    tools: toolbox.definitions.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
    })),
    // Only the schema: with the helper's parser the SDK would throw on a reply that has to be read and charged.
    output_config: { effort, format: { type: 'json_schema', schema: zodOutputFormat(answerSchema).schema } },
  };
}
