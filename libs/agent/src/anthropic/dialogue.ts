import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { affordableOutputTokens, FEWEST_OUTPUT_TOKENS, outputTokensFor } from '../cost/allowance';
import { estimateTokens } from '../cost/meter';
import { contextTokensOf } from '../cost/pricing';
import type { AgentCall, Fault } from '../executor';
import type { Work } from '../work';
import { History } from './history';
import { send } from './send';

const RETRY_DELAYS_MS = [500, 1000, 2000];

type Prefix = Omit<Anthropic.MessageStreamParams, 'messages' | 'max_tokens'>;

/** Gets the model's next reply within the allowance and the context, through passing faults of the service. */
export class Dialogue<T> {
  readonly history: History;
  private readonly prefix: Prefix;

  constructor(
    private readonly client: Anthropic,
    private readonly work: Work<T>,
  ) {
    this.history = new History(work.call.prompt);
    this.prefix = prefixOf(work.call);
  }

  async next(): Promise<Anthropic.Message | Fault> {
    const { work, history } = this;
    const wanted = outputTokensFor(work.call.effort);
    const delaysMs = [...RETRY_DELAYS_MS];
    if (this.promptTokens + wanted > contextTokensOf(work.call.model)) this.startOver();

    for (;;) {
      work.signal.throwIfAborted();
      const cost = (output: number): number => work.meter.largestCallMicroUsd(this.promptTokens, output, '5m');
      const maxTokens = affordableOutputTokens(wanted, await work.reserve(cost(wanted)), cost);
      if (maxTokens < FEWEST_OUTPUT_TOKENS) return work.overBudget();
      work.announceModelCall(cost(maxTokens));

      const request = { ...this.prefix, max_tokens: maxTokens, messages: history.messages };
      const sent = await send(this.client, request, this.promptTokens, work);
      if ('message' in sent) {
        if (sent.message.stop_reason === 'model_context_window_exceeded' && this.startOver()) continue;
        return sent.message.stop_reason === 'max_tokens' && maxTokens < wanted ? work.overBudget() : sent.message;
      }
      if (sent.mend === 'start_over' && this.startOver()) continue;
      const delayMs = sent.mend === 'retry' ? delaysMs.shift() : undefined;
      if (delayMs === undefined) return sent.fault;
      work.note('retry', sent.fault.message);
      await sleep(delayMs, undefined, { signal: work.signal });
    }
  }

  private get promptTokens(): number {
    const hasReply = this.history.messages.some(({ role }) => role === 'assistant');
    const known = hasReply ? this.work.meter.contextTokens : estimateTokens(JSON.stringify(this.prefix));
    return known + this.history.unsentTokens;
  }

  private startOver(): boolean {
    if (!this.history.canStartOver) return false;
    this.history.startOver();
    this.work.note('context', 'The context was full. The agent goes on from its prompt and a log of its work.');
    return true;
  }
}

/** The same in every request. One cache mark ends the brief, which other runs share, and one follows the messages. */
function prefixOf<T>({ model, system, toolbox, effort, answerSchema }: AgentCall<T>): Prefix {
  const cache = { type: 'ephemeral' } as const;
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
