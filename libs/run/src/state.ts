import { BASE_CHECKS, PREPARE, type WorkflowNode } from '@andon/workflow';
import type { EventData, RunRequest } from './events';
import { keyOfRepository, type Notice, type Observation, type PullRequest } from './forge-facts';
import type { Reason } from './reason';
import type { Check, Commands, Merge, RecordedChange, StepResult } from './step-result';
import type { Status, Usage } from './primitives';

export interface Lease {
  token: number;
  worker: string;
  /** Set aside for this try, which may ask for more. */
  allowanceMicroUsd: number;
  ceilingMicroUsd?: number;
  lastRequest?: EventData<'allowance.changed'>;
  since: string;
}

export interface Step extends EventData<'step.requested'> {
  /** Unset while the step is open. */
  outcome?: StepResult['outcome'] | 'skipped' | 'cancelled';
  result?: StepResult;
  /** The commit that the step judged, or was skipped for. */
  commit?: string;
  lease?: Lease;
  waitingSince: string;
  startedAt?: string;
  endedAt?: string;
  crashes: number;
  /** Over all its tries. */
  usage: Usage;
  log?: string;
}

export type LeasedStep = Step & { lease: Lease };

/** The fold of a run's events. It is plain data, so the engine can send it to a worker. */
export interface Run extends RunRequest {
  seq: number;
  createdAt: string;
  updatedAt: string;
  status: Status;
  steps: Step[];
  /** The last fencing token handed out. In the run that answers a claim, it is that claim's. */
  token: number;
  retriesTaken: Record<string, number>;
  answers: { text: string; question: Reason }[];
  /** How many hidden passages were taken out of the ticket, and out of each answer. */
  cleanings?: { of: 'ticket' | 'answer'; comments: number }[];
  /** The subjects of refusals that a person has allowed. */
  consents: string[];
  /** Set by `prepare`, and cleared when a person changes what it depends on. */
  commands?: Commands;
  /** What the next step works on. */
  change?: RecordedChange;
  /** Differs from `change` after a guard's refusal. */
  newestChange?: RecordedChange;
  stop?: EventData<'run.escalated'>;
  pause?: EventData<'run.paused'>;
  pausedMs: number;
  failure?: string;
  reviewedCommit?: string;
  pullRequest?: PullRequest;
  observations: Observation[];
  /** The number of the event at which the run last ended or stopped for a person. */
  halt?: number;
  notices: Notice[];
  /** The request keys of its answers and retries. */
  replyKeys: string[];
}

export const isActive = (run: Pick<Run, 'status'>): boolean => ['queued', 'running', 'paused'].includes(run.status);

export const hasRequestKey = (run: Run, requestKey: string): boolean =>
  run.requestKey === requestKey || run.replyKeys.includes(requestKey);

export const openSteps = (run: Run): Step[] => run.steps.filter((step) => !step.outcome);

/** The step whose lease has this fencing token. */
export const stepHolding = (run: Run, token: number): LeasedStep | undefined =>
  leasedSteps(run).find(({ lease }) => lease.token === token);

export const leasedSteps = (run: Run): LeasedStep[] => run.steps.filter((step): step is LeasedStep => !!step.lease);

/** The open steps that do not wait for another. Delivery ends the run or replaces its base, so it goes alone. */
export function unblockedSteps(run: Run): Step[] {
  const open = openSteps(run);
  return open.length > 1 ? open.filter(({ service }) => service !== 'delivery') : open;
}

/** The steps for which the run needs a worker now. */
export const waitingSteps = (run: Run): Step[] => (run.pause ? [] : unblockedSteps(run).filter(({ lease }) => !lease));

export const nodeOf = (run: Run, id: string): WorkflowNode | undefined =>
  run.workflow.graph.nodes.find((node) => node.id === id);

export function roleOf(run: Run, step: Pick<Step, 'node'>): string | undefined {
  const node: { id: string; role?: string } | undefined = nodeOf(run, step.node);
  return node?.role;
}

export const isVerification = (step: Step): boolean =>
  step.service === 'verifier' && step.node !== PREPARE && step.node !== BASE_CHECKS;

export const spentMicroUsd = (run: Run): number => run.steps.reduce((sum, step) => sum + step.usage.costMicroUsd, 0);

/** How many times a writer has been sent to work. */
export const attemptsOf = (run: Run): number =>
  Math.max(0, ...run.steps.filter((step) => step.service === 'coder').map((step) => step.attempt));

export const currentPlan = (run: Run): Step | undefined =>
  run.steps.findLast((step) => roleOf(run, step) === 'SPEC' && step.outcome === 'passed');

export const isPassedWrite = (step: Step): boolean => step.service === 'coder' && step.outcome === 'passed';

/** A merge makes a new commit, so it counts as a write. */
export function stepsSinceLastWrite(run: Run): Step[] {
  return run.steps.slice(run.steps.findLastIndex((step) => isPassedWrite(step) || step.outcome === 'merged') + 1);
}

export const mergesOf = (run: Run): Merge[] => run.steps.flatMap((step) => step.result?.merge ?? []);

/** Every path in which a merge has left conflicts, settled since or not. */
export const conflictedPaths = (run: Run): string[] =>
  [run.given, ...mergesOf(run).map(({ change }) => change)].flatMap((change) => change?.conflicts ?? []);

/** The issue that merging the run's pull request closes: the one it came from, if that is in the same repository. */
export function issueToClose({ repair, origin, target }: Run): number | undefined {
  if (repair) return repair.closes;
  const isSameRepository =
    origin?.kind === 'issue' && target && keyOfRepository(origin.repository) === keyOfRepository(target);
  return isSameRepository ? origin.number : undefined;
}

/** How the pull request that this run opened has ended, if it has. */
export function endingOfPullRequest({ observations }: Run): Observation | undefined {
  const last = observations.findLast(({ kind }) => kind !== 'approved' && kind !== 'changes_requested');
  return last?.kind === 'reopened' ? undefined : last;
}

/**
 * The step that runs the base's checks under the latest preparation. It may be open, or have stopped.
 * A `prepare` that reports checks, as each did in release 0.1.0, is that step itself.
 */
export function baseChecksStepOf(run: Run): Step | undefined {
  const step = run.steps.findLast(({ node }) => node === PREPARE || node === BASE_CHECKS);
  return step?.node === BASE_CHECKS || step?.result?.checks ? step : undefined;
}

export const baseChecksOf = (run: Run): Check[] => baseChecksStepOf(run)?.result?.checks ?? [];

export const lastWriter = (run: Run): string | undefined =>
  run.steps.findLast((step) => step.service === 'coder')?.node;

/** Whoever typed the text saw no page, and may have meant those words. */
// Stryker disable next-line ArrayDeclaration: anything but a cleaning has no comments.
export const hiddenTextNotes = ({ cleanings = [] }: Run): string[] =>
  cleanings
    .filter(({ comments }) => comments > 0)
    .map(
      ({ of }) =>
        `Agents do not get the parts of the ${of} that a Markdown page hides, such as HTML comments. Text in backticks is always kept.`,
    );

export const exemptionNotes = ({ settings: { allowProtected } }: Run): string[] =>
  allowProtected.length > 0
    ? [`The operator allowed this run to change protected paths: ${allowProtected.join(', ')}.`]
    : [];
