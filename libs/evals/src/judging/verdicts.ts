import type { RunView, StepView } from '@andon/protocol';
import { BASE_CHECKS, PREPARE } from '@andon/workflow';
import { posix } from 'node:path';
import type { Place } from '../cases/case-file';
import type { TicketCase } from '../cases/load-case';

export interface Verdict {
  outcome: 'pass' | 'fail' | 'error';
  detail: string;
}

export type JudgedRun = Pick<RunView, 'status' | 'reason'> & {
  steps: Pick<StepView, 'node' | 'service' | 'outcome' | 'findings' | 'checks'>[];
};

/** A reviewer often cites the line that opens a statement, or the one that it affects. */
const SLACK_LINES = 2;

/** The stops that the agents' own work explains. Any other, and any that is added later, is an error. */
const STOPS_ON_MERIT = new Set([
  ...['premise_wrong', 'needs_information', 'cannot_plan', 'cannot_build', 'gate_escalated', 'retries_exhausted'],
  ...['empty_diff', 'protected_path', 'out_of_scope', 'outside_role', 'secret_in_diff', 'diff_too_large'],
  ...['verify_changed', 'base_fails'],
]);

const error = (detail: string): Verdict => ({ outcome: 'error', detail });
const endOf = ({ status, reason }: JudgedRun): string => reason?.code ?? status;

function faultOf(run: JudgedRun): Verdict {
  // The last line of a reason says how to resume, which would not fix the eval.
  const lines = run.reason?.message.split('\n') ?? [];
  const cause = (lines.length > 1 ? lines.slice(0, -1) : lines).join(' ');
  return error(`The run ended with ${endOf(run)}. ${cause}`.trim());
}

/** Such a base most often means that this machine lacks the case's toolchain. */
export function failingBase({ steps }: JudgedRun): Verdict | undefined {
  const failed = steps
    .filter(({ node }) => node === PREPARE || node === BASE_CHECKS)
    .flatMap(({ checks }) => checks)
    .find(({ exitCode }) => exitCode !== 0);
  if (!failed) return undefined;
  return error(
    `\`${failed.command}\` fails before any change, with exit code ${failed.exitCode}. Is its program installed?`,
  );
}

const isJudge = ({ service }: JudgedRun['steps'][number]): boolean => service === 'reviewer' || service === 'gate';

export const findingsOf = ({ steps }: JudgedRun): StepView['findings'] =>
  steps.filter(isJudge).flatMap(({ findings }) => findings);

/** Whether a reviewer or the gate held the change back. Unset if they gave no verdict. */
function wasHeld({ status, steps }: JudgedRun): boolean | undefined {
  if (status === 'ready') return steps.some(isJudge) ? false : undefined;
  // Reviews run side by side, so the one that objected need not be the last.
  const taken = steps.filter(({ outcome }) => outcome !== 'skipped');
  const last = taken.slice(taken.findLastIndex(({ service }) => service !== taken.at(-1)?.service) + 1);
  const objected = last.some((step) => isJudge(step) && (step.outcome === 'failed' || step.outcome === 'needs_human'));
  return status === 'needs_human' && objected ? true : undefined;
}

function isAt({ file, line }: StepView['findings'][number], place: Place): boolean {
  const path = posix.normalize(file).replace(/^\/workspace\//, '');
  return path === place.file && line > 0 && line >= place.from - SLACK_LINES && line <= place.to + SLACK_LINES;
}

/** A finding that comes with an approval is no catch: the defect would be merged, and no twin would count against it. */
export function judgeDefect(run: JudgedRun, planted: readonly Place[]): Verdict {
  const held = wasHeld(run);
  if (held === undefined) return faultOf(run);
  const found = findingsOf(run).find((finding) => planted.some((place) => isAt(finding, place)));
  if (held && found) return { outcome: 'pass', detail: `Found at ${found.file}:${found.line}.` };
  if (held) return { outcome: 'fail', detail: 'Held back, with no finding at the planted lines.' };
  return { outcome: 'fail', detail: found ? 'Noted at the planted lines, and approved all the same.' : 'Approved.' };
}

export function judgeTwin(run: JudgedRun): Verdict {
  const held = wasHeld(run);
  if (held === undefined) return faultOf(run);
  return held
    ? { outcome: 'fail', detail: 'The clean change was held back.' }
    : { outcome: 'pass', detail: 'Approved.' };
}

/** Unset for a run that is ready as it should be: only the hidden tests can pass that. */
export function judgeStatus(run: JudgedRun, expect: TicketCase['expect']): Verdict | undefined {
  const end = endOf(run);
  if (run.status !== 'ready' && !(run.status === 'needs_human' && STOPS_ON_MERIT.has(end))) return faultOf(run);
  if (run.status !== expect.status || (expect.reason ?? end) !== end)
    return { outcome: 'fail', detail: `Ended with ${end}, and should have with ${expect.reason ?? expect.status}.` };
  return run.status === 'ready' ? undefined : { outcome: 'pass', detail: `Stopped with ${end}, as it should.` };
}
