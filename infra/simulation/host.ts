import { HEARTBEAT_MS, LEASE_MS } from '@andon/protocol';
import { NO_USAGE, runLeftMicroUsd, stepHolding } from '@andon/run';
import type { LeasedStep, Run, StepEnding, StepResult, StepService } from '@andon/run';
import { BASE_CHECKS, PREPARE } from '@andon/workflow';
import { Allowance } from '../../libs/step/src/allowance';
import { claim, systemCommand, reserve, unreadableResult } from '../../services/engine/src/operations';
import { hashOf, passOf } from '../fleet/sample-run';
import type { Fleet, QueuedPointer } from './fleet';
import { Process, type World } from './world';

const SLOTS = 2;
const ACK_WAIT_MS = 5000;
const NEVER = new AbortController().signal;
const JUDGES = ['reviewer', 'gate'];

/** One try of a step. `position` is the log's as it began. */
export type Try = { run: Run; position: number; costMicroUsd: number; isShort?: boolean };

/** The report by which a result can be traced to the try that gave it. */
export const reportOf = (runId: string, token: number): string => hashOf(`report ${runId} ${token}`);

const claimedStep = (run: Run): LeasedStep => stepHolding(run, run.token) as LeasedStep;

function endingOf(world: World, { run, costMicroUsd, isShort }: Try): StepEnding {
  const { service, node, lease, escalation } = claimedStep(run);
  const usage = { ...NO_USAGE, costMicroUsd };
  const released = { kind: 'released', trace: { usage } } as const;
  if (world.injects('worker threw', 0.02)) return { ...released, cause: 'crashed' };
  if (lease.allowanceMicroUsd && world.injects('provider limited', 0.03))
    return { ...released, cause: 'limited', retryAfterMs: world.between(1000, 8000) };

  const result: StepResult = { ...passOf(run), usage, report: reportOf(run.id, run.token) };
  if (node === PREPARE && world.random() < 0.9) result.checks = undefined;
  if (node === BASE_CHECKS) result.commit = undefined;
  if (escalation) result.outcome = world.pick(['needs_human', 'passed'] as const);
  else if (isShort)
    Object.assign(result, { outcome: 'stopped', reason: { code: 'cost_budget', message: 'No money.' } });
  else if ([BASE_CHECKS, 'triage'].includes(node) && world.injects(`${node} stopped`, 0.05))
    Object.assign(result, { outcome: 'stopped', reason: { code: 'sandbox_unavailable', message: 'No sandbox.' } });
  else if (JUDGES.includes(service) && world.injects('no verdict', 0.1))
    Object.assign(result, { outcome: 'stopped', reason: { code: 'agent_failed', message: 'No valid answer.' } });
  else if ([...JUDGES, 'verify'].includes(node === 'verify' ? node : service) && world.injects('sent back', 0.08))
    result.outcome = 'failed';
  return { kind: 'finished', guards: [], result };
}

/** Workers for some services. They keep to the protocol, except that one never stops a step whose lease it has lost. */
export class Host extends Process {
  private readonly id: string;
  private busy = 0;
  private claiming = 0;
  private readonly jobs = new Set<Run>();
  private readonly muted = new Set<Run>();

  constructor(
    private readonly fleet: Fleet,
    private readonly services: StepService[],
    private readonly performed: Try[],
  ) {
    super(fleet.world);
    this.id = `host-${fleet.hosts.push(this)}`;
    void this.repeat(HEARTBEAT_MS, () => this.beat());
  }

  private beat(): void {
    const { database } = this.fleet;
    this.pull();
    if (!this.fleet.hears) return;
    for (const service of this.services) database.seenAtMs.set(service, this.world.nowMs);
    for (const lease of [...database.leases.values()].filter(({ worker }) => worker === this.id)) {
      const { runId, token } = lease;
      const job = [...this.jobs].find((run) => run.id === runId && run.token === token);
      if (job && !this.muted.has(job)) lease.endMs = this.world.nowMs + LEASE_MS;
      else if (!job && this.claiming === 0 && this.world.count('unheard claim returned')) {
        const service = database.openStepsOf(runId).find((open) => open.token === token)?.service as StepService;
        const ending = { kind: 'released', cause: 'interrupted', trace: {} } as const;
        void this.fleet.ask(this, () => systemCommand(runId, this.id, { type: 'end', token, service, ending }));
      }
    }
  }

  pull(): void {
    for (const pointer of this.fleet.pointers) {
      if (!this.awake || !this.fleet.busIsUp || this.busy >= SLOTS) return;
      if (pointer.dueMs > this.world.nowMs || !this.services.includes(pointer.service)) continue;
      pointer.dueMs = this.world.nowMs + ACK_WAIT_MS;
      this.busy += 1;
      void this.take(pointer).then(() => {
        this.busy -= 1;
        this.pull();
      });
    }
  }

  /** Goes on in silence, if it can until another try has begun. */
  private async outlive(run: Run): Promise<void> {
    this.muted.add(run);
    const endMs = this.world.nowMs + 2 * LEASE_MS;
    const isTakenOver = (): boolean =>
      this.fleet.database
        .openStepsOf(run.id)
        .some(({ step, token = 0 }) => step === claimedStep(run).step && token > run.token);
    while (this.world.nowMs < endMs && !isTakenOver()) await this.wait(150);
  }

  private async take(pointer: QueuedPointer): Promise<void> {
    const { fleet, world } = this;
    const { service } = pointer;
    this.claiming += 1;
    const reply = (await fleet.ask(this, () => claim(service, this.id, world.nowMs)))?.reply;
    this.claiming -= 1;
    const later = reply && 'refusal' in reply && reply.refusal.code === 'later' && world.count('budget held');
    if (!reply || later) return void (pointer.dueMs = world.nowMs + 1000);
    fleet.pointers = fleet.pointers.filter((other) => other !== pointer);
    for (let { run } = reply as { run?: Run }; run;) run = await this.perform(run, service);
  }

  /** Makes model calls, each within the worker's real `Allowance`. */
  private async spend(run: Run, service: StepService, attempt: Try): Promise<void> {
    const { fleet, world } = this;
    const lease = claimedStep(run).lease;
    const allowance = new Allowance(lease, runLeftMicroUsd(run), {
      wait: (ms) => this.wait(ms),
      ask: async (request) => {
        const answer = await fleet.ask(this, () => reserve(service, { runId: run.id, token: run.token, request }));
        if (!answer) return undefined;
        if ('refusal' in answer.reply) throw new Error('The lease is gone.');
        world.count(answer.reply.lease.lastRequest?.waiting ? 'step waited for money' : 'allowance raised');
        return answer.reply.lease;
      },
    });
    const isCostly = world.injects('costly step', 0.25);
    for (let calls = lease.allowanceMicroUsd && (isCostly ? 3 : 1); calls > 0; calls -= 1) {
      const spentMicroUsd = attempt.costMicroUsd;
      const neededMicroUsd = spentMicroUsd + world.between(0, isCostly ? 4_000_000 : 200_000);
      const need = { spentMicroUsd, neededMicroUsd, canWait: world.random() < 0.9 };
      attempt.isShort = (await allowance.cover(need, NEVER).catch(() => 0)) < neededMicroUsd;
      if (attempt.isShort) return;
      attempt.costMicroUsd = neededMicroUsd;
      if (isCostly) await this.wait(world.between(5, 3000));
    }
  }

  /** Gives the next step for the slot, if one came with the answer. */
  private async perform(run: Run, service: StepService): Promise<Run | undefined> {
    const { fleet, world } = this;
    const { id: runId, token } = run;
    this.jobs.add(run);
    const attempt = { run, position: fleet.database.head.position, costMicroUsd: 0 };
    this.performed.push(attempt);
    await this.spend(run, service, attempt);
    await this.wait(
      world.between(5, world.injects('slow step', claimedStep(run).node === BASE_CHECKS ? 0.6 : 0.15) ? 6000 : 600),
    );
    if (world.injects('step outlived its lease', 0.01)) await this.outlive(run);
    const operation = world.injects('unreadable result', 0.003)
      ? unreadableResult({ runId, token }, service)
      : systemCommand(runId, `service:${service}`, {
          type: 'end',
          token,
          service,
          ending: endingOf(world, attempt),
        });
    this.claiming += 1;
    let answer = await fleet.ask(this, () => operation, { service, worker: this.id });
    this.claiming -= 1;
    while (!answer) answer = await fleet.ask(this, () => operation);
    if ('refusal' in answer.reply) world.count('late result refused');
    if (answer.next) world.count('lease granted to an idle slot');
    this.jobs.delete(run);
    return answer.next;
  }
}
