import {
  firstAllowanceOf,
  isActive,
  openStep,
  roleOf,
  runLeftMicroUsd,
  type Claim,
  type DaySpend,
  type Lease,
  type Run,
  type Step,
  type StepService,
} from '@andon/run';
import type { Folded, SpendByDay } from '@andon/store';
import { FairQueue, shareOf, Counter } from './fair-queue';

/** The step for which a run needs a worker now. */
export function waitingStep(run: Run | undefined): Step | undefined {
  const step = run && isActive(run) && !run.pause ? openStep(run) : undefined;
  return step?.lease ? undefined : step;
}

const executorOf = (run: Run): string =>
  run.settings.agents[run.steps.at(-1)?.node ?? '']?.executor ?? run.settings.executor;

const usedOf = (lease: Lease | undefined): number => lease?.lastRequest?.spentMicroUsd ?? 0;

/** Every active run, and what they have in common: the queues, the day's budget and the providers' pauses. */
export class ActiveRuns {
  private readonly runs = new Map<string, Folded>();
  private readonly queues = new Map<StepService, FairQueue>();
  private readonly spentMicroUsd = new Counter();
  private readonly allowancesByShare = new Counter();
  private readonly pausedByProvider = new Set<Run>();
  private reservedMicroUsd = 0;
  /** The part of what is reserved that its steps are known to have spent. */
  private usedMicroUsd = 0;
  /** What running steps wait for. They are served before any new step starts. */
  private awaitedMicroUsd = 0;

  get(runId: string): Folded | undefined {
    return this.runs.get(runId);
  }

  /** A run that is not active leaves the active set. */
  put(runId: string, folded: Folded | undefined): void {
    const before = this.runs.get(runId);
    if (before) this.count(before.run, -1);
    if (!folded || !isActive(folded.run)) return void this.runs.delete(runId);
    this.runs.set(runId, folded);
    this.count(folded.run, 1);
  }

  /** Only for what is committed: a claim that is undone must not cost its share a turn. */
  noteTurns(before: Run | undefined, run: Run): void {
    for (const { service, startedAt } of run.steps.slice(Math.max(0, (before?.steps.length ?? 0) - 1))) {
      if (startedAt) this.queueOf(service).hadTurn(run, Date.parse(startedAt));
    }
  }

  charge(spend: SpendByDay, sign: 1 | -1 = 1): void {
    for (const [day, microUsd] of Object.entries(spend)) this.spentMicroUsd.add(day, sign * microUsd);
  }

  /** The runs that a free worker of the service should get, the most deserving first. */
  due(service: StepService): Run[] {
    return this.queueOf(service).heads();
  }

  waitingAt(service: StepService): number {
    return this.queueOf(service).length;
  }

  limitsFor(run: Run, nowMs: number): Pick<Claim, 'day' | 'providerPausedUntilMs'> {
    const pauses = [...this.pausedByProvider].filter((paused) => executorOf(paused) === executorOf(run));
    const untilMs = Math.max(0, ...pauses.map(({ pause }) => Date.parse(String(pause?.until))));
    return {
      day: {
        spentMicroUsd: this.spentOn(nowMs),
        reservedMicroUsd: this.reservedMicroUsd + this.awaitedMicroUsd + this.keptFrom(shareOf(run)),
      },
      providerPausedUntilMs: untilMs || undefined,
    };
  }

  /** The day as the run's step sees it when it asks for more. */
  dayWithout(run: Run, nowMs: number): DaySpend {
    const lease = openStep(run)?.lease;
    const used = this.usedMicroUsd - usedOf(lease);
    return {
      spentMicroUsd: this.spentOn(nowMs) + used,
      reservedMicroUsd: this.reservedMicroUsd - (lease?.allowanceMicroUsd ?? 0) - used,
    };
  }

  private spentOn(nowMs: number): number {
    return this.spentMicroUsd.of(new Date(nowMs).toISOString().slice(0, 10));
  }

  /**
   * The day's budget is shared between services too. One allowance is kept free for a share that holds fewer, or a long
   * queue at one service would take each as it comes free.
   */
  private keptFrom(share: string): number {
    const held = this.allowancesByShare.of(share);
    if (held === 0) return 0;
    return [...this.queues.values()]
      .flatMap((queue) => queue.heads())
      .filter((run) => this.allowancesByShare.of(shareOf(run)) < held && roleOf(run, openStep(run) as Step))
      .reduce((most, run) => Math.max(most, firstAllowanceOf(run)), 0);
  }

  private queueOf(service: StepService): FairQueue {
    const queue = this.queues.get(service) ?? new FairQueue();
    this.queues.set(service, queue);
    return queue;
  }

  private count(run: Run, sign: 1 | -1): void {
    if (run.pause?.byProvider) this.pausedByProvider[sign > 0 ? 'add' : 'delete'](run);
    const step = openStep(run);
    if (waitingStep(run) && step) this.queueOf(step.service)[sign > 0 ? 'add' : 'remove'](run);
    if (!step?.lease) return;
    this.queueOf(step.service)[sign > 0 ? 'started' : 'ended'](run);
    const { allowanceMicroUsd, lastRequest } = step.lease;
    this.reservedMicroUsd += sign * allowanceMicroUsd;
    this.usedMicroUsd += sign * usedOf(step.lease);
    if (lastRequest?.waiting)
      this.awaitedMicroUsd += sign * (Math.min(lastRequest.neededMicroUsd, runLeftMicroUsd(run)) - allowanceMicroUsd);
    if (allowanceMicroUsd > 0) this.allowancesByShare.add(shareOf(run), sign);
  }
}
