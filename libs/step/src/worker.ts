import { Bus, log, PeriodicTask, type Delivery } from '@andon/bus';
import { CacheUse } from '@andon/cache';
import { ENGINE_TIMEOUT_MS, HEARTBEAT_MS, LEASE_MS, subjects } from '@andon/protocol';
import type { ClaimMessage, ClaimReply, Heartbeat, HeartbeatReply, ResultMessage, ResultReply } from '@andon/protocol';
import type { ReservationMessage, ReservationReply, Work } from '@andon/protocol';
import { runLeftMicroUsd, stepHolding, type Run, type StepEnding, type StepService } from '@andon/run';
import { Secrets } from '@andon/secrets';
import { Texts } from '@andon/store';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { Allowance } from './allowance';
import { limitSize, performStep } from './perform-step';
import { Job, type StepHandler } from './job';

export const SERVICE = Symbol('service');
export const HANDLER = Symbol('handler');

const CLAIM_AGAIN_MS = 1000;
const MOST_ACTIVITY_CHARACTERS = 200;
/** How long a result is offered to an engine that is away. */
const SUBMIT_MS = 600_000;
const SUBMIT_WHILE_STOPPING_MS = 3000;

type Lease = Pick<ResultMessage, 'runId' | 'token'>;

const isLeaseOf = (run: Pick<Run, 'id' | 'token'>, lease: Lease): boolean =>
  lease.runId === run.id && lease.token === run.token;

/** A replica that is broken ends its steps quickly, and must not be first in line for more. */
const isHealthy = (ending: StepEnding): boolean => ending.kind === 'finished' && ending.result.outcome !== 'stopped';

/** Claims steps, keeps their leases alive and submits their results, for any step service. */
@Injectable()
export class Worker implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly id = `${hostname()}-${process.pid}-${randomUUID().slice(0, 8)}`;
  private readonly jobs = new Map<Job, AbortController>();
  private readonly taking = new Set<Promise<void>>();
  private readonly heartbeat = new PeriodicTask('A heartbeat', HEARTBEAT_MS, () => this.beat());
  private readonly claiming = new Set<Promise<unknown>>();
  /** Leases whose result reached no engine. They must run out, which charges them. */
  private readonly abandoned: Pick<Run, 'id' | 'token'>[] = [];
  private beats = 0;
  private graceMs = 0;
  private draining = false;
  private stoppingSinceMs?: number;
  private heardAtMs = Date.now();

  constructor(
    @Inject(SERVICE) private readonly service: StepService,
    @Inject(HANDLER) private readonly handler: StepHandler,
    private readonly bus: Bus,
    private readonly secrets: Secrets,
    private readonly texts: Texts,
    private readonly cacheUse: CacheUse,
  ) {}

  onApplicationBootstrap(): void {
    this.heartbeat.start();
  }

  /** How long running steps may go on once the service is told to stop. */
  allowGrace(graceMs: number): void {
    this.graceMs = graceMs;
  }

  /** Takes nothing new, lets its steps go on for the grace, and hands back those that are left. */
  async onModuleDestroy(): Promise<void> {
    this.draining = true;
    const { graceMs } = this;
    if (graceMs) await Promise.race([Promise.allSettled(this.taking), sleep(graceMs, undefined, { ref: false })]);
    this.stoppingSinceMs = Date.now();
    for (const controller of this.jobs.values()) controller.abort();
    await Promise.allSettled(this.taking);
    await this.heartbeat.stop();
    await this.beat(true).catch((error: unknown) => log.debug(error));
  }

  take(work: Work, delivery: Delivery): Promise<void> {
    const taking: Promise<void> = this.claimAndPerform(work, delivery).finally(() => this.taking.delete(taking));
    this.taking.add(taking);
    return taking;
  }

  private async claimAndPerform(work: Work, delivery: Delivery): Promise<void> {
    if (this.draining) return delivery.nak();
    const claim: ClaimMessage = { ...work, worker: this.id };
    const reply = await this.askForStep<ClaimReply>(subjects.claims(this.service), claim).catch((error: unknown) =>
      log.debug(error),
    );
    if (!reply || ('refusal' in reply && reply.refusal.code === 'later')) return delivery.nak(CLAIM_AGAIN_MS);
    // From here the lease in PostgreSQL answers for the step, not the message.
    delivery.ack();
    let run = 'run' in reply ? reply.run : undefined;
    while (run) run = await this.perform(run);
  }

  /** Gives the next step for the same slot, if the engine had one. */
  private async perform(run: Run): Promise<Run | undefined> {
    const controller = new AbortController();
    this.heardAtMs = Date.now();
    const job = new Job(run, controller.signal, () => this.heartbeat.wake(), this.allowanceOf(run, controller));
    this.jobs.set(job, controller);
    log.info({ runId: run.id, step: job.step.step, token: run.token, service: this.service }, 'Performing a step');
    if (this.stoppingSinceMs) controller.abort();
    try {
      const ending = await this.cacheUse.during(() => performStep(job, this.handler, this.texts, this.secrets));
      const result = { runId: run.id, token: run.token, ending: limitSize(ending, this.bus.mostBytes) };
      const { refusal, next } = await this.submitResult(result);
      if (refusal) log.info({ runId: run.id }, 'A result came too late and was dropped');
      return next;
    } catch (error) {
      this.abandoned.push({ id: run.id, token: run.token });
      throw error;
    } finally {
      this.jobs.delete(job);
    }
  }

  private allowanceOf(run: Run, controller: AbortController): Allowance | undefined {
    const lease = stepHolding(run, run.token)?.lease;
    return (
      lease &&
      new Allowance(lease, runLeftMicroUsd(run), {
        wait: (ms, signal) => sleep(ms, undefined, { signal }),
        ask: async (request) => {
          const message: ReservationMessage = { runId: run.id, token: run.token, request };
          const reply = await this.bus
            .ask<ReservationReply>(subjects.claims(this.service), message, ENGINE_TIMEOUT_MS)
            .catch((error: unknown) => log.debug(error));
          if (reply && 'refusal' in reply) controller.abort();
          controller.signal.throwIfAborted();
          return reply && 'lease' in reply ? reply.lease : undefined;
        },
      })
    );
  }

  /** An offer that stands by could be granted a lease, so only the first does. */
  private submitResult(message: ResultMessage): Promise<ResultReply> {
    const subject = subjects.results(this.service);
    const standby = !this.draining && isHealthy(message.ending) ? this.id : undefined;
    const first = this.askForStep<ResultReply>(subject, { ...message, standby });
    // The retries cost a good part of a step that does nothing, so they are set up only when needed.
    return first.catch(() =>
      pRetry((attempt) => (attempt === 1 ? first : this.bus.ask<ResultReply>(subject, message, ENGINE_TIMEOUT_MS)), {
        retries: Infinity,
        minTimeout: 100,
        maxTimeout: 1000,
        maxRetryTime: SUBMIT_MS,
        shouldRetry: () => !this.stoppingSinceMs || Date.now() - this.stoppingSinceMs < SUBMIT_WHILE_STOPPING_MS,
      }),
    );
  }

  /** A question whose answer may hold a lease. */
  private askForStep<Reply>(subject: string, message: ClaimMessage | ResultMessage): Promise<Reply> {
    const asking = this.bus.ask<Reply>(subject, message, ENGINE_TIMEOUT_MS);
    const forget = (): boolean => this.claiming.delete(asking);
    this.claiming.add(asking);
    asking.then(forget, forget);
    return asking;
  }

  /** A step whose claim was granted unheard goes back at once, and is neither charged nor counted as a crash. */
  private async releaseUnknownLeases(leases: HeartbeatReply['unlisted']): Promise<void> {
    await Promise.allSettled(this.claiming);
    // By the next turn, each lease that an answer held has become a job.
    await nextTurn();
    const ending: StepEnding = { kind: 'released', cause: 'interrupted', trace: {} };
    const known = [...this.abandoned, ...[...this.jobs.keys()].map(({ run }) => run)];
    const unheard = leases.filter((lease) => !known.some((run) => isLeaseOf(run, lease)));
    await Promise.all(
      unheard.map((lease) => this.bus.ask(subjects.results(this.service), { ...lease, ending }, ENGINE_TIMEOUT_MS)),
    );
  }

  /** The engine may have given these steps to another worker by now, and would never learn what they spend. */
  private stopSpendingWithoutEngine(): void {
    if (Date.now() - this.heardAtMs < LEASE_MS) return;
    for (const [{ step }, controller] of this.jobs) if (step.lease?.allowanceMicroUsd) controller.abort();
  }

  private async beat(leaving = false): Promise<void> {
    const steps = [...this.jobs.keys()].map(async ({ run, progress }) => ({
      runId: run.id,
      token: run.token,
      spend: progress.spend,
      activity: (await this.secrets.clear(progress.activity)).slice(0, MOST_ACTIVITY_CHARACTERS),
    }));
    const heartbeat: Heartbeat = { worker: this.id, beat: ++this.beats, leaving, steps: await Promise.all(steps) };
    const { revoked, unlisted } = await this.bus
      .ask<HeartbeatReply>(subjects.heartbeats(this.service), heartbeat, HEARTBEAT_MS)
      .catch((error: unknown) => {
        this.stopSpendingWithoutEngine();
        throw error;
      });
    this.heardAtMs = Date.now();
    for (const [{ run }, controller] of this.jobs) {
      if (revoked.some((lease) => isLeaseOf(run, lease))) controller.abort();
    }
    if (unlisted.length === 0) return;
    const returning = this.releaseUnknownLeases(unlisted).catch((error: unknown) => log.debug(error));
    // The next beat must not wait for it.
    if (leaving) await returning;
  }
}
