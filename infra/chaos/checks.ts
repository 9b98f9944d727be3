import { Bus, EVENT_STREAM } from '@andon/bus';
import { readRun, rowOf } from '@andon/store';
import { readLog } from '@andon/store/testing';
import { brokenPromises } from '../../libs/run/test/oracle';
import { brokenBudgets, repeatsOf } from '../fleet/log-checks';

const NODES = { TRIAGE: 'triage', SPEC: 'plan', IMPLEMENT: 'code', SECURITY: 'security', FOREMAN: 'gate' };

const ofType = (events, wanted) => events.filter(({ type }) => type === wanted).map(({ data }) => data);

/** Compares one run's log with what the workers said they did, and with what the model was asked. */
export function* faultsOfRun(events, performed, requests) {
  const starts = ofType(events, 'step.started');
  yield* repeatsOf(events);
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
    const talks = new Set(requests.filter((request) => request.role === role).map(({ conversation }) => conversation));
    if (talks.size === 0 || talks.size > leases) yield `${role} was asked ${talks.size} times under ${leases} leases`;
  }
}

/** Compares one run's log with the forge's pull requests, each given by its `number`, `branch` and `commit`. */
export function* faultsOfDelivery(events, pulls) {
  const [{ branch }] = ofType(events, 'run.requested');
  const [own, deliveries] = [pulls.filter((pull) => pull.branch === branch), ofType(events, 'run.delivered')];
  if (deliveries.length !== 1 || own.length !== 1) {
    const { reason } = ofType(events, 'run.escalated').at(-1) ?? {};
    return yield `it has ${deliveries.length} deliveries and ${own.length} pull requests${reason ? `: ${reason.message}` : ''}`;
  }
  const [[{ commit, pullRequest }], [pull]] = [deliveries, own];
  if (pull.number !== pullRequest.number || pull.commit !== commit) yield 'its pull request is not what was delivered';
}

/** Since the last wipe, the bus must hold the end of the log: no gap, no repeat, nothing out of order. */
async function faultOfBus(natsUrl, log) {
  const bus = await Bus.connect(natsUrl, 'chaos');
  const { state } = await (await bus.jetStream.jetstreamManager()).streams.info(EVENT_STREAM);
  const hashes = [];
  const consumer = await bus.jetStream.consumers.get(EVENT_STREAM);
  if (state.messages > 0)
    for await (const message of await consumer.fetch({ max_messages: state.messages }))
      hashes.push(message.json().data.hash);
  await bus.close();
  const inOrder = hashes.length > 0 && log.slice(-hashes.length).every(({ hash }, index) => hash === hashes[index]);
  return { published: hashes.length, fault: inOrder ? [] : ['The published events are not the end of the log'] };
}

export async function verdictOf(site, accepted, performed) {
  const log = await readLog(site.database);
  const runIds = ofType(log, 'run.requested').map(({ id }) => id);
  const failures = accepted.filter((id) => !runIds.includes(id)).map((id) => `${id} is lost`);
  const pulls = site.hosted.issues.flatMap(({ number, pull }) =>
    pull ? { number, branch: pull.branch, commit: site.hosted.headOf(pull.branch) } : [],
  );
  if (pulls.length !== runIds.length) failures.push(`${runIds.length} runs opened ${pulls.length} pull requests`);
  for (const id of runIds) {
    const own = (entries) => entries.filter(({ runId }) => runId === id);
    const faults = [
      ...faultsOfRun(own(log), own(performed), own(site.model.requests)),
      ...faultsOfDelivery(own(log), pulls),
    ];
    const [row] = await site.database.rows('SELECT status, seq, cost_micro_usd FROM runs WHERE id = $1', [id]);
    const folded = rowOf(await readRun(site.database, id));
    if (Object.keys(row).some((column) => row[column] !== folded[column])) faults.push('its row is not its fold');
    failures.push(...faults.map((fault) => `${id}: ${fault}`));
  }
  const { published, fault } = await faultOfBus(site.nats.url, log);

  const releases = ofType(log, 'step.released');
  const counts = {
    runs: runIds.length,
    'pull requests': pulls.length,
    events: log.length,
    'events on the bus since its last wipe': published,
    'steps finished': ofType(log, 'step.finished').length,
    'steps performed': performed.length,
    'deliveries performed': performed.filter(({ service }) => service === 'delivery').length,
  };
  for (const { cause } of releases) counts[`steps ${cause}`] = releases.filter((other) => other.cause === cause).length;
  if (!counts['steps lost']) failures.push('No step was cut off, so nothing was tested');
  return { counts, failures: [...failures, ...fault, ...brokenBudgets(log).broken] };
}
