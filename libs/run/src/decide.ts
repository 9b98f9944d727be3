import { reserve } from './allowances';
import { checkRepairBudget } from './budgets';
import type { Command, Decision, Refusal } from './commands';
import { Draft } from './draft';
import type { RunEvent } from './events';
import { evolve } from './evolve';
import { chargeFor, claim, end, lose, stopStep } from './leases';
import { recordCleaning, recordExemptions, takeFurther, wrongState } from './people';
import { enter } from './route';
import { hasTaken, isActive, openStep, roleOf, type Run } from './state';

const STALE: Refusal = { code: 'stale', message: 'The run has moved on.' };

/** The only source of events. It reads no clock and no store: all that it needs arrives as arguments. */
export function decide(run: Run | undefined, command: Command, nowMs: number): Decision {
  // A request that is sent twice starts one run.
  if (command.type === 'request') return { events: run ? [] : start(command, nowMs) };
  if (!run) return { refusal: { code: 'unknown_run', message: 'There is no such run. `andon runs` lists them.' } };
  const draft = new Draft(run, nowMs);
  const refusal = apply(draft, command);
  return refusal ? { refusal } : { events: draft.events };
}

function start({ request, removed }: Extract<Command, { type: 'request' }>, nowMs: number): RunEvent[] {
  const requested: RunEvent = { type: 'run.requested', at: new Date(nowMs).toISOString(), data: request };
  const draft = new Draft(evolve(undefined, requested), nowMs);
  recordCleaning(draft, 'ticket', removed);
  recordExemptions(draft);
  const { start: first } = request.workflow.graph;
  const refusal = request.repair && draft.record(checkRepairBudget(request.repair.ordinal));
  if (refusal) draft.stop(refusal, first);
  else enter(draft, first);
  return [requested, ...draft.events];
}

function apply(draft: Draft, command: Exclude<Command, { type: 'request' }>): Refusal | undefined {
  const { run } = draft;
  const step = openStep(run);
  const waiting = step && !step.lease && run.status !== 'paused' ? step : undefined;
  switch (command.type) {
    case 'claim':
      if (waiting?.step !== command.step || waiting.service !== command.service) return STALE;
      return claim(draft, waiting, command);
    case 'reserve':
      if (step?.lease?.token !== command.token || step.service !== command.service || !roleOf(run, step)) return STALE;
      return void reserve(draft, step, step.lease, command);
    case 'end':
      if (step?.lease?.token !== command.token || step.service !== command.service) return STALE;
      return void end(draft, step, command.ending);
    case 'lose':
      if (step?.lease?.token !== command.token) return STALE;
      return void lose(draft, step, command.lastReport);
    case 'giveUp': {
      if (waiting?.step !== command.step) return STALE;
      const message = `No ${waiting.service} service answered for ${run.settings.limits.unreachableSeconds} seconds.`;
      return void stopStep(draft, waiting, { code: 'worker_unreachable', message });
    }
    case 'resume':
      if (!run.pause || Date.parse(run.pause.until) > draft.nowMs) return STALE;
      return void draft.emit('run.resumed', {});
    case 'cancel':
      if (run.status === 'cancelled') return undefined;
      if (!isActive(run) && !run.stop) return wrongState(`The run has already ended as ${run.status}.`);
      if (step?.lease) {
        draft.emit('step.released', {
          step: step.step,
          cause: 'cancelled',
          usage: chargeFor(step, command.lastReport),
        });
      }
      return void draft.emit('run.cancelled', {});
    case 'answer':
    case 'retry':
      if (command.requestKey && hasTaken(run, command.requestKey)) return undefined;
      return (command.halt ?? run.halt) === run.halt ? takeFurther(draft, command) : STALE;
    case 'observe':
      if (!run.pullRequest) return wrongState('The run has no pull request.');
      if (run.observations.some(({ key }) => key === command.observation.key)) return undefined;
      return void draft.emit('pull_request.observed', command.observation);
    case 'notice':
      if (run.notices.some(({ to, halt }) => to === command.notice.to && halt === command.notice.halt))
        return undefined;
      return void draft.emit('notice.posted', command.notice);
  }
}
