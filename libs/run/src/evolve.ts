import type { RunEvent } from './events';
import type { RunSettings } from './run-settings';
import type { Run, Step } from './state';
import type { StepTrace } from './step-result';
import { NO_USAGE, type Usage } from './primitives';

export function fold(events: readonly RunEvent[]): Run | undefined {
  return events.reduce<Run | undefined>(evolve, undefined);
}

export function evolve(run: Run | undefined, event: RunEvent): Run {
  if (event.type === 'run.requested') {
    const times = { createdAt: event.at, updatedAt: event.at };
    const counters = { seq: 1, token: 0, pausedMs: 0, retriesTaken: {} };
    const { given, repair } = event.data;
    const inherited = { change: given, newestChange: given, consents: repair?.consents ?? [] };
    const lists = { steps: [], answers: [], observations: [], notices: [], replyKeys: [] };
    return { ...event.data, ...times, ...counters, ...inherited, ...lists, status: 'queued' };
  }
  if (!run) throw new Error(`A run's log starts with ${event.type}, not with run.requested.`);
  return { ...run, ...changesOf(run, event), seq: run.seq + 1, updatedAt: event.at };
}

function changesOf(run: Run, event: Exclude<RunEvent, { type: 'run.requested' }>): Partial<Run> {
  const { at } = event;
  const halt = run.seq + 1;
  const fresh = { waitingSince: at, crashes: 0, usage: NO_USAGE };
  switch (event.type) {
    case 'step.requested':
      return { steps: [...run.steps, { ...event.data, ...fresh }] };
    case 'step.skipped':
      return { steps: [...run.steps, { ...event.data, ...fresh, outcome: 'skipped' }] };
    case 'step.started': {
      const { token, worker, allowanceMicroUsd, ceilingMicroUsd } = event.data;
      const lease = { token, worker, allowanceMicroUsd, ceilingMicroUsd, since: at };
      const started = amend(run, event.data, (step) => ({ lease, startedAt: step.startedAt ?? at }));
      return { status: 'running', token, ...started };
    }
    case 'allowance.changed': {
      const changes = { allowanceMicroUsd: event.data.allowanceMicroUsd, lastRequest: event.data };
      return amend(run, event.data, ({ lease }) => ({ lease: lease && { ...lease, ...changes } }));
    }
    case 'step.released': {
      const crashed = event.data.cause === 'crashed' || event.data.cause === 'lost';
      return endTry(run, event.data, (step) => ({ waitingSince: at, crashes: step.crashes + Number(crashed) }));
    }
    case 'step.finished': {
      const result = event.data;
      const ending = { result, outcome: result.outcome, commit: result.commit, endedAt: at };
      const prepared = result.outcome === 'passed' && result.commands && { commands: result.commands };
      return { ...endTry(run, result, () => ending), ...prepared };
    }
    case 'retry.taken': {
      const { node } = event.data;
      return { retriesTaken: { ...run.retriesTaken, [node]: retriesTakenAt(run, node) + 1 } };
    }
    case 'run.paused':
      return {
        status: 'paused',
        pause: event.data,
        // A second step can lengthen a pause, and the time that they share counts once.
        pausedMs: run.pausedMs + Date.parse(event.data.until) - Date.parse(run.pause?.until ?? at),
      };
    case 'run.resumed':
      return { status: 'running', pause: undefined, ...amendOpen(run, () => ({ waitingSince: at })) };
    case 'run.escalated':
      return { status: 'needs_human', stop: event.data, halt, ...closeOpen(run, 'cancelled', at) };
    case 'run.answered': {
      const answers = run.stop ? [...run.answers, { text: event.data.text, question: run.stop.reason }] : run.answers;
      const consents = run.consents.concat(event.data.allowed ?? []);
      return { ...continued(run, event.data), answers, consents };
    }
    case 'text.cleaned':
      return { cleanings: [...(run.cleanings ?? []), event.data] };
    case 'run.amended': {
      const { settings, target } = event.data;
      const samePreparation = preparationOf(settings) === preparationOf(run.settings);
      return { settings, target, commands: samePreparation ? run.commands : undefined };
    }
    case 'run.retried':
      return continued(run, event.data);
    case 'run.readied':
      return { status: 'ready', reviewedCommit: event.data.commit, halt };
    case 'run.delivered':
      return { status: 'delivered', pullRequest: event.data.pullRequest };
    case 'base.merged':
      return { ...event.data, newestChange: event.data.change, commands: undefined };
    case 'pull_request.observed':
      return { observations: [...run.observations, event.data] };
    case 'notice.posted':
      return { notices: [...run.notices, event.data] };
    case 'run.failed':
      return { status: 'failed', failure: event.data.message, halt, ...closeOpen(run, 'stopped', at) };
    case 'run.cancelled':
      return { status: 'cancelled', stop: undefined, ...closeOpen(run, 'cancelled', at) };
    // Stryker disable next-line ConditionalExpression,BlockStatement: spreading nothing is the same as spreading {}.
    default: {
      // A new type of event does not compile until someone has decided what it changes.
      const _onlyRecorded: 'paths.exempted' | 'guard.passed' | 'guard.refused' = event.type;
      return {};
    }
  }
}

const continued = (run: Run, { requestKey }: { requestKey?: string }): Partial<Run> => ({
  status: 'running',
  stop: undefined,
  pausedMs: 0,
  replyKeys: run.replyKeys.concat(requestKey ?? []),
});

// A node may be named `constructor`.
export const retriesTakenAt = (run: Run, node: string): number =>
  Object.hasOwn(run.retriesTaken, node) ? (run.retriesTaken[node] ?? 0) : 0;

export const preparationOf = ({ project, sandbox }: RunSettings): string =>
  JSON.stringify([
    project.setup,
    project.verify,
    project.services,
    project.guidance,
    Object.entries(project.env).sort(),
    sandbox,
  ]);

type Amendment = (step: Step) => Partial<Step>;

const amendWhere = (run: Run, test: (step: Step) => boolean, changes: Amendment): Partial<Run> => ({
  steps: run.steps.map((step) => (test(step) ? { ...step, ...changes(step) } : step)),
});

const amend = (run: Run, named: { step: number }, changes: Amendment): Partial<Run> =>
  amendWhere(run, ({ step }) => step === named.step, changes);

const amendOpen = (run: Run, changes: Amendment): Partial<Run> => amendWhere(run, ({ outcome }) => !outcome, changes);

/** A run that has ended, or waits for a person, has no open step and no pause. */
const closeOpen = (run: Run, outcome: Step['outcome'], at: string): Partial<Run> => ({
  pause: undefined,
  ...amendOpen(run, () => ({ outcome, lease: undefined, endedAt: at })),
});

function endTry(run: Run, trace: StepTrace & { step: number }, changes: Amendment): Partial<Run> {
  const { change, usage = NO_USAGE } = trace;
  return {
    ...amend(run, trace, (step) => ({
      ...changes(step),
      lease: undefined,
      usage: addUsage(step.usage, usage),
      log: trace.log ?? step.log,
    })),
    ...(change && { newestChange: change, change: change.refused ? run.change : change }),
  };
}

export function addUsage(first: Usage, second: Usage): Usage {
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    cacheReadTokens: first.cacheReadTokens + second.cacheReadTokens,
    cacheWriteTokens: first.cacheWriteTokens + second.cacheWriteTokens,
    costMicroUsd: first.costMicroUsd + second.costMicroUsd,
    estimated: first.estimated || second.estimated,
  };
}
