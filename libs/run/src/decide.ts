import { reserve } from './allowances';
import { checkRepairBudget } from './budgets';
import type { Command, Decision, Refusal } from './commands';
import { DecisionBuilder } from './decision-builder';
import type { RunEvent } from './events';
import { evolve } from './evolve';
import { claim, end, lose, stopStep } from './leases';
import { recordCleaning, recordExemptions, continueRun, wrongState } from './replies';
import { enter } from './route';
import { hasRequestKey, isActive, roleOf, stepHolding, waitingSteps, type Run } from './state';

const STALE: Refusal = { code: 'stale', message: 'The run has moved on.' };

/** The only source of events. It reads no clock and no store: all that it needs arrives as arguments. */
export function decide(run: Run | undefined, command: Command, nowMs: number): Decision {
  // A request that is sent twice starts one run.
  if (command.type === 'request') return { events: run ? [] : start(command, nowMs) };
  if (!run) return { refusal: { code: 'unknown_run', message: 'There is no such run. `andon runs` lists them.' } };
  const decision = new DecisionBuilder(run, nowMs);
  const refusal = apply(decision, command);
  return refusal ? { refusal } : { events: decision.events };
}

function start({ request, removed }: Extract<Command, { type: 'request' }>, nowMs: number): RunEvent[] {
  const requested: RunEvent = { type: 'run.requested', at: new Date(nowMs).toISOString(), data: request };
  const decision = new DecisionBuilder(evolve(undefined, requested), nowMs);
  recordCleaning(decision, 'ticket', removed);
  recordExemptions(decision);
  const { start: first } = request.workflow.graph;
  const refusal = request.repair && decision.record(checkRepairBudget(request.repair.ordinal));
  if (refusal) decision.stop(refusal, first);
  else enter(decision, first);
  return [requested, ...decision.events];
}

function apply(decision: DecisionBuilder, command: Exclude<Command, { type: 'request' }>): Refusal | undefined {
  const { run } = decision;
  switch (command.type) {
    case 'claim': {
      const step = waitingSteps(run).find((each) => each.step === command.step);
      return step?.service === command.service ? claim(decision, step, command) : STALE;
    }
    case 'reserve': {
      const step = stepHolding(run, command.token);
      return step?.service === command.service && roleOf(run, step) ? void reserve(decision, step, command) : STALE;
    }
    case 'end': {
      const step = stepHolding(run, command.token);
      return step?.service === command.service ? void end(decision, step, command.ending) : STALE;
    }
    case 'lose': {
      const step = stepHolding(run, command.token);
      return step ? void lose(decision, step, command.lastReport) : STALE;
    }
    case 'giveUp': {
      const step = waitingSteps(run).find((each) => each.step === command.step);
      if (!step) return STALE;
      const message = `No ${step.service} service answered for ${run.settings.limits.unreachableSeconds} seconds.`;
      return void stopStep(decision, step, { code: 'worker_unreachable', message });
    }
    case 'resume':
      if (!run.pause || Date.parse(run.pause.until) > decision.nowMs) return STALE;
      return void decision.emit('run.resumed', {});
    case 'cancel':
      if (run.status === 'cancelled') return undefined;
      if (!isActive(run) && !run.stop) return wrongState(`The run has already ended as ${run.status}.`);
      decision.releaseAll('cancelled', command.lastReports);
      return void decision.emit('run.cancelled', {});
    case 'answer':
    case 'retry':
      if (command.requestKey && hasRequestKey(run, command.requestKey)) return undefined;
      return (command.halt ?? run.halt) === run.halt ? continueRun(decision, command) : STALE;
    case 'observe':
      if (!run.pullRequest) return wrongState('The run has no pull request.');
      if (run.observations.some(({ key }) => key === command.observation.key)) return undefined;
      return void decision.emit('pull_request.observed', command.observation);
    case 'notice':
      if (run.notices.some(({ to, halt }) => to === command.notice.to && halt === command.notice.halt))
        return undefined;
      return void decision.emit('notice.posted', command.notice);
  }
}
