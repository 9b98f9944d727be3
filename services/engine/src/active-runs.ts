import {
  firstAllowanceOf,
  isActive,
  leasedSteps,
  roleOf,
  runLeftMicroUsd,
  usedMicroUsd,
  waitingSteps,
  type Claim,
  type DaySpend,
  type Lease,
  type Run,
  type Step,
  type StepService,
} from '@andon/run';
import type { Folded, SpendByDay } from '@andon/store';
import { FairQueue, shareOf, Counter, type Waiting } from './fair-queue';

const executorOf = ({ settings }: Run, step: Step | undefined): string =>
  settings.agents[step?.node ?? '']?.executor ?? settings.executor;

/** A pause that release 0.1.0 stored names no step, and was its run's last. */
const pausedExecutorOf = (run: Run): string => executorOf(run, run.steps.at((run.pause?.step ?? 0) - 1));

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
    for (const [index, { service, startedAt }] of run.steps.entries()) {
      if (startedAt && !before?.steps[index]?.startedAt) this.queueOf(service).hadTurn(run, Date.parse(startedAt));
    }
  }

  charge(spend: SpendByDay, sign: 1 | -1 = 1): void {
    for (const [day, microUsd] of Object.entries(spend)) this.spentMicroUsd.add(day, sign * microUsd);
  }

  /** The steps that a free worker of the service should get, the most deserving first. */
  due(service: StepService): Waiting[] {
    return this.queueOf(service).heads();
  }

  waitingAt(service: StepService): number {
    return this.queueOf(service).length;
  }

  limitsFor({ run, step }: Waiting, nowMs: number): Pick<Claim, 'day' | 'providerPausedUntilMs'> {
    const pauses = [...this.pausedByProvider].filter((paused) => pausedExecutorOf(paused) === executorOf(run, step));
    const untilMs = Math.max(0, ...pauses.map(({ pause }) => Date.parse(String(pause?.until))));
    return {
      day: {
        spentMicroUsd: this.spentOn(nowMs),
        reservedMicroUsd: this.reservedMicroUsd + this.awaitedMicroUsd + this.keptFrom(shareOf(run)),
      },
      providerPausedUntilMs: untilMs || undefined,
    };
  }

  /** The day as the holder of a lease sees it when it asks for more. */
  dayWithout(lease: Lease, nowMs: number): DaySpend {
    const used = this.usedMicroUsd - usedMicroUsd(lease);
    return {
      spentMicroUsd: this.spentOn(nowMs) + used,
      reservedMicroUsd: this.reservedMicroUsd - lease.allowanceMicroUsd - used,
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
      .filter(({ run, step }) => this.allowancesByShare.of(shareOf(run)) < held && roleOf(run, step))
      .reduce((most, { run }) => Math.max(most, firstAllowanceOf(run)), 0);
  }

  private queueOf(service: StepService): FairQueue {
    const queue = this.queues.get(service) ?? new FairQueue();
    this.queues.set(service, queue);
    return queue;
  }

  private count(run: Run, sign: 1 | -1): void {
    if (run.pause?.byProvider) this.pausedByProvider[sign > 0 ? 'add' : 'delete'](run);
    for (const step of waitingSteps(run)) this.queueOf(step.service)[sign > 0 ? 'add' : 'remove']({ run, step });
    for (const { service, lease } of leasedSteps(run)) {
      this.queueOf(service)[sign > 0 ? 'started' : 'ended'](run);
      this.countMoney(run, lease, sign);
    }
  }

  private countMoney(run: Run, lease: Lease, sign: 1 | -1): void {
    const { allowanceMicroUsd, lastRequest } = lease;
    this.reservedMicroUsd += sign * allowanceMicroUsd;
    this.usedMicroUsd += sign * usedMicroUsd(lease);
    if (lastRequest?.waiting)
      this.awaitedMicroUsd += sign * (Math.min(lastRequest.neededMicroUsd, runLeftMicroUsd(run)) - allowanceMicroUsd);
    if (allowanceMicroUsd > 0) this.allowancesByShare.add(shareOf(run), sign);
  }
}
