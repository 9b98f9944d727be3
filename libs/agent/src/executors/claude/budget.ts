import { affordableOutputTokens, FEWEST_OUTPUT_TOKENS, outputTokensFor } from '../../cost/allowance';
import { estimateTokens } from '../../cost/meter';
import { ampleOutputTokens } from '../../cost/reply-limit';
import type { Fault } from '../../executor';
import { imageTokensOf } from '../../toolbox/image-tokens';
import type { ToolResult } from '../../toolbox/tool';
import type { CallTracker } from '../../call-tracker';
import type { ResultMessage } from './messages';

/** For the text that the CLI adds to the prompt, and the answer's schema. */
const CLI_PROMPT_TOKENS = 2000;

/** The CLI takes one output limit for all its calls, so a single reply may use only a share of a small allowance. */
const REPLIES_TO_AFFORD = 4;
/** That much of the money can never be spent, since each call has to leave room for the longest reply. */
const SHARE_OF_AMPLE_REPLY = 1 / 10;

/** The budget of a CLI that makes its own model calls. Its own flag for this acts only after the money is spent. */
export class CliBudget<T> {
  readonly maxOutputTokens: number;
  private unsentTokens: number;

  constructor(private readonly tracker: CallTracker<T>) {
    const { system, prompt, toolbox, effort } = tracker.call;
    this.unsentTokens = CLI_PROMPT_TOKENS + estimateTokens(system + prompt + JSON.stringify(toolbox.definitions));
    const wanted = outputTokensFor(effort) * REPLIES_TO_AFFORD;
    const cost = (output: number): number => this.costOfNextCall(output);
    const usual = Math.floor(affordableOutputTokens(wanted, tracker.leftMicroUsd, cost) / REPLIES_TO_AFFORD);
    this.maxOutputTokens = Math.max(
      FEWEST_OUTPUT_TOKENS,
      usual,
      ampleOutputTokens(tracker, SHARE_OF_AMPLE_REPLY, cost),
    );
  }

  /** Announces the next call, or gives the reason why it may not be made. */
  async approveNextCall(result?: ToolResult, canWait = true): Promise<Fault | undefined> {
    const { tracker } = this;
    if (result) this.unsentTokens += estimateTokens(result.content) + imageTokensOf(result);
    const largestMicroUsd = this.costOfNextCall(this.maxOutputTokens);
    if (largestMicroUsd > (await tracker.reserve(largestMicroUsd, canWait))) return tracker.overBudget();
    tracker.announceModelCall(largestMicroUsd);
    return undefined;
  }

  /** For a call that the CLI has begun by itself, and so cannot wait. Without the money for it, the call is stopped. */
  followCall(): void {
    const stop = (fault: Fault | undefined): void => fault && this.tracker.stop(fault);
    // Asking fails only once the call is over.
    this.approveNextCall(undefined, false).then(stop, () => undefined);
    this.openCall();
  }

  openCall(): void {
    this.tracker.meter.open(this.promptTokens);
  }

  finishCall(): void {
    this.tracker.meter.finish();
    this.unsentTokens = 0;
  }

  /** The CLI does not print some calls, such as those that compact its context. Only its totals show them. */
  reconcile({ modelUsage }: ResultMessage): void {
    const { meter } = this.tracker;
    const totals = Object.values(modelUsage);
    const beyond = (field: keyof (typeof totals)[number], counted: number): number =>
      Math.max(0, totals.reduce((sum, total) => sum + total[field], 0) - counted);
    const cacheWrite = beyond('cacheCreationInputTokens', meter.usage.cacheWriteTokens);
    const unseen = {
      input: beyond('inputTokens', meter.usage.inputTokens),
      output: beyond('outputTokens', meter.usage.outputTokens),
      cacheRead: beyond('cacheReadInputTokens', meter.usage.cacheReadTokens),
      cacheWrite,
      // The totals do not say for how long.
      cacheWriteHour: cacheWrite,
    };
    if (Object.values(unseen).some((tokens) => tokens > 0)) meter.charge(unseen, { assumed: true });
  }

  private get promptTokens(): number {
    return this.tracker.meter.contextTokens + this.unsentTokens;
  }

  // With a subscription the CLI asks for the cache that lasts an hour.
  private costOfNextCall(outputTokens: number): number {
    return this.tracker.meter.largestCallMicroUsd(this.promptTokens, outputTokens, '1h');
  }
}
