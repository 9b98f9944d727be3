import { Bus, EVENT_STREAM } from '@andon/bus';
import type { EventView } from '@andon/protocol';
import type { Run } from '@andon/run';
import type { Request } from '@andon/scripted-model';
import { foldStream, rowOf } from '@andon/store';
import { Fixtures } from '@andon/store/testing';
import { brokenOverlaps, brokenPromises, type RawEvent } from '../../libs/run/test/oracle';
import type { Installation } from '../fleet/installation';
import { brokenBudgets, repeatsOf } from '../fleet/log-checks';

/** What a worker logs as it begins a step. */
export type Performed = { runId: string; service: string; step: number; token: number };
export type Outcome = { counts: Record<string, number>; failures: string[] };
type Pull = { number: number; branch: string; commit?: string };

const NODES = { TRIAGE: 'triage', SPEC: 'plan', IMPLEMENT: 'code', SECURITY: 'security', UX: 'ux', FOREMAN: 'gate' };

const ofType = (events: RawEvent[], wanted: string): RawEvent['data'][] =>
  events.filter(({ type }) => type === wanted).map(({ data }) => data);

/** Compares one run's log with what the workers said they did, and with what the model was asked. */
export function* faultsOfRun(events: RawEvent[], performed: Performed[], requests: Request[]): Iterable<string> {
  const starts = ofType(events, 'step.started');
  yield* repeatsOf(events);
  yield* brokenOverlaps(events);
  yield* brokenPromises(events).map((lack) => `it is ready, and was not ${lack}`);

  for (const { step, token } of performed) {
    if (!starts.some((start) => start.step === step && start.token === token)) yield `step ${step} ran without a lease`;
  }
  for (const { step, node } of ofType(events, 'step.requested')) {
    const times = performed.filter((entry) => entry.step === step).length;
    const cutOff = ofType(events, 'step.released').filter((release) => release.step === step).length;
    const result = ofType(events, 'step.finished').find((finish) => finish.step === step);
    if (times > cutOff + 1) yield `${node} was performed ${times} times, and cut off only ${cutOff} times`;
    if (times === 0 && result?.outcome === 'passed') yield `${node} passed, and no worker performed it`;
  }
  for (const [role, node] of Object.entries(NODES)) {
    const steps = ofType(events, 'step.requested').filter((request) => request.node === node);
    const leases = starts.filter(({ step }) => steps.some((request) => request.step === step)).length;
    const conversations = new Set(
      requests.filter((request) => request.role === role).map(({ conversation }) => conversation),
    );
    if (conversations.size === 0 || conversations.size > leases)
      yield `${role} was asked ${conversations.size} times under ${leases} leases`;
  }
}

/** Compares one run's log with the forge's pull requests. */
export function* faultsOfDelivery(events: RawEvent[], pulls: Pull[]): Iterable<string> {
  const branch = ofType(events, 'run.requested')[0]?.branch;
  const [own, deliveries] = [pulls.filter((pull) => pull.branch === branch), ofType(events, 'run.delivered')];
  if (deliveries.length !== 1 || own.length !== 1) {
    const { reason } = ofType(events, 'run.escalated').at(-1) ?? {};
    yield `it has ${deliveries.length} deliveries and ${own.length} pull requests${reason ? `: ${reason.message}` : ''}`;
    return;
  }
  const [[delivery], [pull]] = [deliveries, own];
  if (pull?.number !== delivery?.pullRequest?.number || pull?.commit !== delivery?.commit)
    yield 'its pull request is not what was delivered';
}

async function publishedHashes(natsUrl: string): Promise<string[]> {
  const bus = await Bus.connect(natsUrl, 'chaos');
  const { state } = await (await bus.jetStream.jetstreamManager()).streams.info(EVENT_STREAM);
  const hashes: string[] = [];
  const consumer = await bus.jetStream.consumers.get(EVENT_STREAM);
  if (state.messages > 0)
    for await (const message of await consumer.fetch({ max_messages: state.messages }))
      hashes.push(message.json<{ data: EventView }>().data.hash);
  await bus.close();
  return hashes;
}

export async function checkOutcome(
  fleet: Installation,
  accepted: string[],
  performed: Performed[],
  pulls: Pull[],
): Promise<Outcome> {
  const tables = new Fixtures(fleet.database);
  const log = (await tables.readLog()) as (EventView & RawEvent)[];
  const runIds = ofType(log, 'run.requested').map(({ id }) => String(id));
  const failures = accepted.filter((id) => !runIds.includes(id)).map((id) => `${id} is lost`);
  if (pulls.length !== runIds.length) failures.push(`${runIds.length} runs opened ${pulls.length} pull requests`);
  const overlaps: Outcome['counts'] = {};
  for (const id of runIds) {
    const own = <T extends { runId?: unknown }>(entries: T[]): T[] => entries.filter(({ runId }) => runId === id);
    const faults = [
      ...faultsOfRun(own(log), own(performed), own(fleet.model.requests)),
      ...faultsOfDelivery(own(log), pulls),
    ];
    brokenOverlaps(own(log), (what) => (overlaps[what] = (overlaps[what] ?? 0) + 1));
    const [[row], folded] = [await tables.runs([id]), rowOf(foldStream(own(log)) as Run)];
    if (!row || row.status !== folded.status || row.seq !== folded.seq || row.costMicroUsd !== folded.cost_micro_usd)
      faults.push('its row is not its fold');
    failures.push(...faults.map((fault) => `${id}: ${fault}`));
  }
  // Since the last wipe, the bus must hold the end of the log: no gap, no repeat, nothing out of order.
  const hashes = await publishedHashes(fleet.nats.url);
  if (hashes.length === 0 || hashes.some((hash, index) => hash !== log[log.length - hashes.length + index]?.hash))
    failures.push('The published events are not the end of the log');

  const releases = ofType(log, 'step.released');
  const counts: Outcome['counts'] = {
    runs: runIds.length,
    ...overlaps,
    'pull requests': pulls.length,
    events: log.length,
    'events on the bus since its last wipe': hashes.length,
    'steps finished': ofType(log, 'step.finished').length,
    'steps performed': performed.length,
    'deliveries performed': performed.filter(({ service }) => service === 'delivery').length,
  };
  for (const { cause } of releases) counts[`steps ${cause}`] = releases.filter((other) => other.cause === cause).length;
  if (!counts['steps lost']) failures.push('No step was cut off, so nothing was tested');
  if (!counts['reviews side by side']) failures.push('No reviews ran side by side, so that was not tested');
  return { counts, failures: [...failures, ...brokenBudgets(log).broken] };
}
