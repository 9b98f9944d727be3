import { largestAllowanceOf, firstAllowanceOf, runFreeMicroUsd } from './allowances';
import { checkCostBudget, dayLeftMicroUsd } from './budgets';
import { chargeFor } from './charges';
import type { Claim, Refusal, SpendReport } from './commands';
import { conclude } from './conclude';
import type { DecisionBuilder } from './decision-builder';
import type { Reason } from './reason';
import { roleOf, type Lease, type LeasedStep, type Step } from './state';
import type { StepEnding } from './step-result';

export const MAX_CRASHES = 3;
const FIRST_PAUSE_MS = 60_000;
const SHORTEST_PAUSE_MS = 1000;
const LONGEST_GUESSED_PAUSE_MS = 1_800_000;

export function claim(decision: DecisionBuilder, step: Step, command: Claim): Refusal | undefined {
  let money: Pick<Lease, 'allowanceMicroUsd' | 'ceilingMicroUsd'> = { allowanceMicroUsd: 0 };
  if (roleOf(decision.run, step)) {
    const pauseMs = (command.providerPausedUntilMs ?? 0) - decision.nowMs;
    if (pauseMs > 0) return void pause(decision, step, pauseMs, false);

    const { day } = command;
    const record = checkCostBudget(decision.run, day);
    const ceilingMicroUsd = largestAllowanceOf(decision.run, step, day);
    const runFree = runFreeMicroUsd(decision.run, step);
    const allowanceMicroUsd = Math.min(firstAllowanceOf(decision.run), ceilingMicroUsd, runFree);
    if (!record.refusal && runFree <= 0) {
      return { code: 'later', message: "Other steps hold what is left of the run's budget." };
    }
    if (!record.refusal && dayLeftMicroUsd(decision.run, day) - day.reservedMicroUsd < allowanceMicroUsd) {
      return { code: 'later', message: "Other steps hold what is left of today's budget." };
    }
    const reason = decision.record(record, step.step);
    if (reason) return void stopStep(decision, step, reason);
    money = { allowanceMicroUsd, ceilingMicroUsd };
  }
  decision.emit('step.started', { step: step.step, token: decision.run.token + 1, worker: command.worker, ...money });
  return undefined;
}

export function end(decision: DecisionBuilder, step: Step, ending: StepEnding): void {
  if (ending.kind === 'finished') {
    const refusals = ending.guards.flatMap((guard) => decision.record(guard, step.step) ?? []);
    const [reason] = refusals;
    return conclude(decision, step, reason ? { ...ending.result, outcome: 'stopped', reason } : ending.result);
  }
  const { cause, detail, trace } = ending;
  const change = step.service === 'coder' ? trace.change : undefined;
  decision.emit('step.released', { ...trace, change, step: step.step, cause, detail });
  if (cause === 'crashed') return limitCrashes(decision, step, detail);
  // Without a time from the provider, each wait is as long as all earlier ones together.
  const guessMs = Math.min(Math.max(decision.run.pausedMs, FIRST_PAUSE_MS), LONGEST_GUESSED_PAUSE_MS);
  // A forge's limit holds up this run alone.
  if (cause === 'limited') pause(decision, step, ending.retryAfterMs ?? guessMs, step.service !== 'delivery', detail);
}

export function lose(decision: DecisionBuilder, step: LeasedStep, lastReport: SpendReport | undefined): void {
  decision.emit('step.released', { step: step.step, cause: 'lost', usage: chargeFor(step.lease, lastReport) });
  limitCrashes(decision, step);
}

export const stopStep = (decision: DecisionBuilder, step: Step, reason: Reason): void =>
  conclude(decision, step, { outcome: 'stopped', reason });

function limitCrashes(decision: DecisionBuilder, step: Step, detail?: string): void {
  if (step.crashes + 1 < MAX_CRASHES) return;
  const message = `The ${step.service} service crashed or vanished on each of ${MAX_CRASHES} tries.`;
  stopStep(decision, step, { code: 'worker_unreachable', message, detail });
}

function pause(decision: DecisionBuilder, step: Step, wantedMs: number, byProvider: boolean, detail?: string): void {
  const { run, nowMs } = decision;
  const { pauseMinutes } = run.settings.limits;
  const untilMs = nowMs + Math.ceil(Math.max(wantedMs, SHORTEST_PAUSE_MS));
  // A step beside this one may have paused the run already.
  const addedMs = untilMs - (run.pause ? Date.parse(run.pause.until) : nowMs);
  if (addedMs <= 0) return;
  if (run.pausedMs + addedMs <= pauseMinutes * 60_000) {
    return decision.emit('run.paused', { until: new Date(untilMs).toISOString(), byProvider, step: step.step });
  }
  const [code, who] =
    step.service === 'delivery'
      ? (['delivery_failed', 'forge'] as const)
      : (['executor_unavailable', 'provider'] as const);
  const message = `The ${who}'s rate or usage limit lasts longer than limits.pauseMinutes (${pauseMinutes}).`;
  stopStep(decision, step, { code, message, detail });
}
