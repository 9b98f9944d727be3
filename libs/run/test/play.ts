import { BASE_CHECKS, type Graph } from '@andon/workflow';
import { isActive, resumptionOf, roleOf, unblockedSteps, type ReasonCode, type StepResult } from '../src';
import { changeNumber, costing, DrivenRun, hash, PASSING_CHECK, settingsWith, sha } from './driven-run';

type Pick = <Value>(...values: Value[]) => Value;

const UNLIMITED = { steps: 1e9, runCostUsd: 1e9, dayCostUsd: 1e9, pauseMinutes: 10 };
export const MAX_INTERVENTIONS = 8;
const MAX_COMMANDS = 5000;

const stopped = (code: ReasonCode, more = {}): Partial<StepResult> => ({
  outcome: 'stopped',
  reason: { code, message: 'Stopped.', ...more },
});

/** What a correct worker may say of the open step instead of passing it. */
function setbacks({ run, step }: DrivenRun): Partial<StepResult>[] {
  const failed = { outcome: 'failed' } as const;
  if (step.node === 'prepare') return [{ ...stopped('setup_failed'), commands: undefined }];
  if (step.node === BASE_CHECKS) return [stopped('sandbox_unavailable')];
  if (step.escalation) return [{ outcome: 'needs_human' }];
  const refused = { ...stopped('protected_path'), change: changeNumber(step.step, ['andon.yaml'], true) };
  const red = { ...failed, checks: [{ ...PASSING_CHECK, exitCode: 1 }] };
  const own = {
    triage: [stopped('premise_wrong')],
    planner:
      roleOf(run, step) === 'SPEC'
        ? [stopped('cannot_plan'), stopped('protected_path')]
        : [{ outcome: 'needs_plan' }, stopped('environment_fault'), stopped('environment_fault')],
    coder: [{ outcome: 'needs_files' }, { outcome: 'needs_files', change: undefined }, refused],
    verifier: [red, red, red, stopped('verify_changed', { subject: hash(step.step) })],
    reviewer: [failed, failed, stopped('diff_too_large')],
    gate: [failed, failed, { outcome: 'needs_human' }],
    delivery: [stopped('protected_path')],
  };
  return [...own[step.service], { ...stopped('sandbox_unavailable'), change: undefined, commit: undefined }];
}

/** What only a broken worker says. */
const LIES: Partial<StepResult>[] = [
  { commit: sha('bad') },
  { commit: undefined },
  { checks: [] },
  { checks: [PASSING_CHECK, { ...PASSING_CHECK, exitCode: 1 }] },
  { change: changeNumber(9999) },
  { change: undefined },
  { outcome: 'needs_plan' },
  { outcome: 'failed', commit: undefined },
];

function work(driven: DrivenRun, pick: Pick, troubles: string[]): void {
  const open = unblockedSteps(driven.run);
  const { step, service, node, lease } = open.length > 1 ? pick(...open) : open[0];
  driven.at(node);
  const written = () => changeNumber(step, [pick('src/a.js', 'web/a.css')]);
  const trouble = pick(...troubles);
  if (!lease) {
    if (trouble === 'absent') return void driven.send({ type: 'giveUp', step });
    driven.claim({
      day: { spentMicroUsd: trouble === 'spent' ? 1e16 : 0, reservedMicroUsd: 0 },
      providerPausedUntilMs: trouble === 'held' ? driven.nowMs + 200_000 : undefined,
    });
    // With steps beside it, any of them may speak next.
    if (open.length > 1) return;
  }
  const token = driven.run.steps[step - 1].lease?.token;
  if (!token) return;

  if (trouble === 'limited') driven.reserve({ spent: 3, needed: 5 });
  if (trouble === 'lost') driven.send({ type: 'lose', token });
  else if (trouble === 'crashed' || trouble === 'limited') {
    driven.end({ kind: 'released', cause: trouble, trace: { usage: costing(5), change: pick(undefined, written()) } });
  } else if (trouble === 'setback' || driven.step.escalation) driven.finish(pick(...setbacks(driven)));
  else if (trouble === 'lie') driven.finish(pick(...LIES));
  else if (node === 'prepare') driven.finish(pick({ checks: undefined }, { checks: undefined }, {}));
  else driven.finish(service === 'coder' ? { change: written() } : { userVisible: pick(true, false) });

  // The same worker speaks again, at times after another has taken the step over.
  if (trouble === 'lost' && driven.step?.step === step) {
    driven.claim();
    driven.send({
      type: 'end',
      token,
      service,
      ending: { kind: 'finished', guards: [], result: { outcome: 'passed' } },
    });
    expect(driven.step).toMatchObject({ step, lease: { token: driven.run.token } });
    driven.end({ kind: 'released', cause: 'interrupted', trace: {} });
  }
  expect(driven.send({ type: 'lose', token })).toMatchObject({ code: 'stale' });
}

function intervene(driven: DrivenRun, pick: Pick, limits: object): void {
  const { code, subject } = driven.run.stop.reason;
  const verify = pick(driven.run.settings.project.verify, [`make ${driven.run.seq}`]);
  const settings = settingsWith(limits, { verify });
  const answer = { type: 'answer', text: hash(1), allow: Boolean(subject) && pick(true, false) } as const;
  const retry = { type: 'retry', settings } as const;
  // People also try the wrong command first.
  driven.send(pick(answer, retry));
  if (driven.run.stop?.reason.code === code) driven.send(resumptionOf(code) === 'answer' ? answer : retry);
}

/**
 * Plays a run to its end. The dice are used round and round, so bad luck can last for ever. There is no step budget
 * unless `thrift` is among the troubles.
 */
export function play(graph: Graph, dice: number[], troubles: string[]): DrivenRun {
  let thrown = 0;
  const pick: Pick = (...values) => values[dice[thrown++ % dice.length] % values.length];
  const limitsAfter = (steps: number) =>
    troubles.includes('thrift') ? { ...UNLIMITED, steps: steps + pick(1, 2, 3, 4, 5, 6, 7, 8) } : UNLIMITED;
  const driven = new DrivenRun(settingsWith(limitsAfter(0)), graph);
  for (let turn = 0, interventions = 0; turn < MAX_COMMANDS; turn++) {
    const { pause, stop } = driven.run;
    if (pause) {
      driven.nowMs = Date.parse(pause.until);
      driven.send({ type: 'resume' });
    } else if (isActive(driven.run)) work(driven, pick, troubles);
    else if (stop && interventions++ < MAX_INTERVENTIONS) intervene(driven, pick, limitsAfter(driven.run.steps.length));
    else break;
  }
  return driven;
}
