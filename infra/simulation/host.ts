import { HEARTBEAT_MS, LEASE_MS } from '@andon/protocol';
import { NO_USAGE, openStep, runLeftMicroUsd } from '@andon/run';
import { Allowance } from '../../libs/step/src/allowance';
import { claim, systemCommand, reserve, unreadableResult } from '../../services/engine/src/operations';
import { hashOf, passOf } from '../fleet/sample-run';
import { Process } from './world';

const SLOTS = 2;
const ACK_WAIT_MS = 5000;
const NEVER = new AbortController().signal;
const JUDGES = ['reviewer', 'gate'];

/** The report by which a result can be traced to the try that gave it. */
export const reportOf = (runId, token) => hashOf(`report ${runId} ${token}`);

function endingOf(world, run, { costMicroUsd, isShort }) {
  const { service, node, lease, escalation } = openStep(run);
  const usage = { ...NO_USAGE, costMicroUsd };
  const released = (cause, more) => ({ kind: 'released', cause, trace: { usage }, ...more });
  if (world.strikes('worker threw', 0.02)) return released('crashed');
  if (lease.allowanceMicroUsd && world.strikes('provider limited', 0.03))
    return released('limited', { retryAfterMs: world.between(1000, 8000) });

  const result = { ...passOf(run), usage, report: reportOf(run.id, lease.token) };
  if (escalation) result.outcome = world.pick(['needs_human', 'passed']);
  else if (isShort)
    Object.assign(result, { outcome: 'stopped', reason: { code: 'cost_budget', message: 'No money.' } });
  else if (JUDGES.includes(service) && world.strikes('no verdict', 0.1))
    Object.assign(result, { outcome: 'stopped', reason: { code: 'agent_failed', message: 'No valid answer.' } });
  else if ([...JUDGES, 'verify'].includes(node === 'verify' ? node : service) && world.strikes('sent back', 0.08))
    result.outcome = 'failed';
  return { kind: 'finished', guards: [], result };
}

/** Workers for some services. They keep to the protocol, except that one never stops a step whose lease it has lost. */
export class Host extends Process {
  busy = 0;
  claiming = 0;
  jobs = new Set();
  muted = new Set();

  constructor(fleet, services, performed) {
    super(fleet.world);
    Object.assign(this, { fleet, services, performed, id: `host-${fleet.hosts.push(this)}` });
    void (async () => {
      for (;;) await this.wait(HEARTBEAT_MS).then(() => this.beat());
    })();
  }

  beat() {
    const { database } = this.fleet;
    this.pull();
    if (!this.fleet.hears) return;
    for (const service of this.services) database.seenAtMs.set(service, this.world.nowMs);
    for (const lease of [...database.leases.values()].filter(({ worker }) => worker === this.id)) {
      const { runId, token } = lease;
      const job = [...this.jobs].find((run) => run.id === runId && run.token === token);
      if (job && !this.muted.has(job)) lease.endMs = this.world.nowMs + LEASE_MS;
      else if (!job && this.claiming === 0 && this.world.note('unheard claim returned')) {
        const { service } = database.runs.get(runId);
        const ending = { kind: 'released', cause: 'interrupted', trace: {} };
        void this.fleet.ask(this, () => systemCommand(runId, this.id, { type: 'end', token, service, ending }));
      }
    }
  }

  pull() {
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
  async outlive(run) {
    this.muted.add(run);
    const endMs = this.world.nowMs + 2 * LEASE_MS;
    while (this.world.nowMs < endMs && !(this.fleet.database.leases.get(run.id)?.token > run.token))
      await this.wait(150);
  }

  async take(pointer) {
    const { fleet, world } = this;
    const { service } = pointer;
    this.claiming += 1;
    const reply = await fleet.ask(this, () => claim(service, this.id, world.nowMs));
    this.claiming -= 1;
    if (reply?.refusal?.code === 'later') world.note('budget held');
    if (!reply || reply.refusal?.code === 'later') return void (pointer.dueMs = world.nowMs + 1000);
    fleet.pointers = fleet.pointers.filter((other) => other !== pointer);
    for (let { run } = reply; run;) run = await this.perform(run, service);
  }

  /** Makes model calls, each within the worker's real `Allowance`. */
  async spend(run, service, performance) {
    const { fleet, world } = this;
    const { lease } = openStep(run);
    const allowance = new Allowance(lease, runLeftMicroUsd(run), {
      wait: (ms) => this.wait(ms),
      ask: async (request) => {
        const reply = await fleet.ask(this, () => reserve(service, { runId: run.id, token: run.token, request }));
        if (reply?.refusal) throw new Error('The lease is gone.');
        if (reply) world.note(reply.lease.lastRequest?.waiting ? 'step waited for money' : 'allowance raised');
        return reply?.lease;
      },
    });
    const isCostly = world.strikes('costly step', 0.25);
    for (let calls = lease.allowanceMicroUsd && (isCostly ? 3 : 1); calls > 0; calls -= 1) {
      const spentMicroUsd = performance.costMicroUsd;
      const neededMicroUsd = spentMicroUsd + world.between(0, isCostly ? 4_000_000 : 200_000);
      const need = { spentMicroUsd, neededMicroUsd, canWait: world.random() < 0.9 };
      performance.isShort = (await allowance.cover(need, NEVER).catch(() => 0)) < neededMicroUsd;
      if (performance.isShort) return;
      performance.costMicroUsd = neededMicroUsd;
      if (isCostly) await this.wait(world.between(5, 3000));
    }
  }

  /** Gives the next step for the slot, if one came with the answer. */
  async perform(run, service) {
    const { fleet, world } = this;
    const { id: runId, token } = run;
    this.jobs.add(run);
    const performance = { run, position: fleet.database.head.position, costMicroUsd: 0 };
    this.performed.push(performance);
    await this.spend(run, service, performance);
    await this.wait(world.between(5, world.strikes('slow step', 0.15) ? 6000 : 600));
    if (world.strikes('step outlived its lease', 0.01)) await this.outlive(run);
    const order = world.strikes('unreadable result', 0.003)
      ? unreadableResult({ runId, token }, service)
      : systemCommand(runId, `service:${service}`, {
          type: 'end',
          token,
          service,
          ending: endingOf(world, run, performance),
        });
    this.claiming += 1;
    let answer = await fleet.ask(this, () => order, { service, worker: this.id });
    this.claiming -= 1;
    while (!answer) answer = await fleet.ask(this, () => order);
    if (answer.refusal) world.note('late result refused');
    if (answer.next) world.note('lease granted on standby');
    this.jobs.delete(run);
    return answer.next;
  }
}
