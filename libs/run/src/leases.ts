import { largestAllowanceOf, firstAllowanceOf } from './allowances';
import { checkCostBudget, dayLeftMicroUsd } from './budgets';
import type { Claim, Refusal, SpendReport } from './commands';
import { conclude } from './conclude';
import type { Draft } from './draft';
import type { Reason } from './reason';
import { roleOf, type Lease, type Step } from './state';
import type { StepEnding } from './step-result';
import { NO_USAGE, type Usage } from './vocabulary';

export const MAX_CRASHES = 3;
const FIRST_PAUSE_MS = 60_000;
const SHORTEST_PAUSE_MS = 1000;
const LONGEST_GUESSED_PAUSE_MS = 1_800_000;
/** Charged for a model step that vanished before it said anything. */
const UNREPORTED_MICRO_USD = 1_000_000;

export function claim(draft: Draft, step: Step, command: Claim): Refusal | undefined {
  let money: Pick<Lease, 'allowanceMicroUsd' | 'ceilingMicroUsd'> = { allowanceMicroUsd: 0 };
  if (roleOf(draft.run, step)) {
    const pauseMs = (command.providerPausedUntilMs ?? 0) - draft.nowMs;
    if (pauseMs > 0) return void pause(draft, step, pauseMs, false);

    const { day } = command;
    const record = checkCostBudget(draft.run, day);
    const ceilingMicroUsd = largestAllowanceOf(draft.run, day);
    const allowanceMicroUsd = Math.min(firstAllowanceOf(draft.run), ceilingMicroUsd);
    if (!record.refusal && dayLeftMicroUsd(draft.run, day) - day.reservedMicroUsd < allowanceMicroUsd) {
      return { code: 'later', message: "Other steps hold what is left of today's budget." };
    }
    const reason = draft.record(record, step.step);
    if (reason) return void stopStep(draft, step, reason);
    money = { allowanceMicroUsd, ceilingMicroUsd };
  }
  draft.emit('step.started', { step: step.step, token: draft.run.token + 1, worker: command.worker, ...money });
  return undefined;
}

export function end(draft: Draft, step: Step, ending: StepEnding): void {
  if (ending.kind === 'finished') {
    const refusals = ending.guards.flatMap((guard) => draft.record(guard, step.step) ?? []);
    const [reason] = refusals;
    return conclude(draft, step, reason ? { ...ending.result, outcome: 'stopped', reason } : ending.result);
  }
  const { cause, detail, trace } = ending;
  const change = step.service === 'coder' ? trace.change : undefined;
  draft.emit('step.released', { ...trace, change, step: step.step, cause, detail });
  if (cause === 'crashed') return boundCrashes(draft, step, detail);
  // Without a time from the provider, each wait is as long as all earlier ones together.
  const guessMs = Math.min(Math.max(draft.run.pausedMs, FIRST_PAUSE_MS), LONGEST_GUESSED_PAUSE_MS);
  // A forge's limit holds up this run alone.
  if (cause === 'limited') pause(draft, step, ending.retryAfterMs ?? guessMs, step.service !== 'delivery', detail);
}

export function lose(draft: Draft, step: Step, lastReport: SpendReport | undefined): void {
  draft.emit('step.released', { step: step.step, cause: 'lost', usage: chargeFor(step, lastReport) });
  boundCrashes(draft, step);
}

/** A worker that is cut off may have been in the middle of its largest call, which its allowance covered. */
export function chargeFor(step: Step, lastReport: SpendReport | undefined): Usage {
  const { allowanceMicroUsd, lastRequest } = step.lease as Lease;
  if (allowanceMicroUsd === 0) return NO_USAGE;
  const usage = lastReport?.usage ?? NO_USAGE;
  const seen = Math.max(usage.costMicroUsd, lastRequest?.spentMicroUsd ?? 0);
  const unseen = lastReport?.largestCallMicroUsd ?? UNREPORTED_MICRO_USD;
  return { ...usage, costMicroUsd: Math.max(seen, Math.min(seen + unseen, allowanceMicroUsd)), estimated: true };
}

export const stopStep = (draft: Draft, step: Step, reason: Reason): void =>
  conclude(draft, step, { outcome: 'stopped', reason });

function boundCrashes(draft: Draft, step: Step, detail?: string): void {
  if (step.crashes + 1 < MAX_CRASHES) return;
  const message = `The ${step.service} service crashed or vanished on each of ${MAX_CRASHES} tries.`;
  stopStep(draft, step, { code: 'worker_unreachable', message, detail });
}

function pause(draft: Draft, step: Step, wantedMs: number, byProvider: boolean, detail?: string): void {
  const { pauseMinutes } = draft.run.settings.limits;
  const waitMs = Math.ceil(Math.max(wantedMs, SHORTEST_PAUSE_MS));
  if (draft.run.pausedMs + waitMs <= pauseMinutes * 60_000) {
    return draft.emit('run.paused', { until: new Date(draft.nowMs + waitMs).toISOString(), byProvider });
  }
  const [code, who] =
    step.service === 'delivery'
      ? (['delivery_failed', 'forge'] as const)
      : (['executor_unavailable', 'provider'] as const);
  const message = `The ${who}'s rate or usage limit lasts longer than limits.pauseMinutes (${pauseMinutes}).`;
  stopStep(draft, step, { code, message, detail });
}
