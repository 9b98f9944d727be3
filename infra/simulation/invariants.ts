import { evolve, readEvent } from '@andon/run';
import { rowOf, viewOf } from '@andon/store';
import { isDeepStrictEqual } from 'node:util';
import { brokenPromises } from '../../libs/run/test/oracle';
import { brokenBudgets, repeatsOf } from '../fleet/log-checks';
import { hashOf } from '../fleet/sample-run';
import { reportOf } from './host';

/** P2: after a review or a gate that gave no verdict, nothing but the escalation happens until a person acts. */
function* unjudged(events, note) {
  const services = new Map();
  let owed = false;
  for (const { type, data } of events) {
    if (type === 'step.requested') services.set(data.step, data.service);
    if (owed && (type === 'run.readied' || (type === 'step.requested' && !data.escalation)))
      yield 'P2: it went on without a verdict';
    if (type === 'step.finished' && data.outcome === 'stopped' && /reviewer|gate/.test(services.get(data.step)))
      owed = true;
    if (owed && type === 'run.escalated') note(data.reason.code);
    if (/^run\.(escalated|cancelled|failed)$/.test(type)) owed = false;
  }
  if (owed) yield 'P2: no person was called';
}

/** P7: only the try that holds the lease may end a step. */
function* unfenced(events) {
  let token;
  for (const { type, data, runId } of events) {
    if (type === 'step.started') ({ token } = data);
    if (type === 'step.finished' && data.report && data.report !== reportOf(runId, token))
      yield 'P7: a try that had lost its lease ended a step';
  }
}

/** P7: the engine ends a run whose decision throws. That must not pass for a run that came to rest. */
function* failedForNothing(events) {
  for (const { type, data } of events)
    if (type === 'run.failed' && !data.message.endsWith('sent a result that cannot be read.'))
      yield `P7: it failed for no fault of its workers: ${data.message}`;
}

/** P5: no try spends more than the log has set aside for it. */
function* overdrawn(events) {
  let allowance = 0;
  for (const { type, data } of events) {
    allowance = data.allowanceMicroUsd ?? allowance;
    if (data.usage?.costMicroUsd > allowance) yield `P5: ${type} is charged more than its allowance`;
  }
}

/** P6: the log is a chain, and whatever an engine stored or told a worker is a fold of it. */
function* unfounded(rows, events, database, performed) {
  const linked = (event, index) =>
    event.seq === index + 1 &&
    event.previousHash === (events[index - 1]?.hash ?? null) &&
    event.hash === hashOf(rows[index].body);
  if (!events.every(linked)) return yield 'P6: the chain is broken';
  const { runId } = events[0];
  if (!runId) return;

  const states = [];
  for (const event of events) states.push(evolve(states.at(-1), readEvent(event)));
  if (!isDeepStrictEqual(rowOf(states.at(-1)), database.runs.get(runId))) yield 'P6: its row is not its fold';
  for (const { run, position } of performed.filter(({ run }) => run.id === runId)) {
    if (!(rows[run.seq - 1]?.position <= position)) yield 'P7: a step was performed before its start was committed';
    else if (JSON.stringify(run) !== JSON.stringify(states[run.seq - 1]))
      yield 'P6: a worker got a state that is no fold';
  }
}

export function violationsOf(database, performed, accepted, note) {
  const found = accepted.filter((id) => !database.streams.has(id)).map((id) => `P7: ${id} is lost`);
  const log = database.rows.map(viewOf);
  for (const [stream, rows] of database.streams) {
    const events = rows.map(({ position }) => log[position - 1]);
    const broken = [...unfounded(rows, events, database, performed)];
    if (events[0].type === 'run.requested') {
      note(`run ${database.runs.get(stream)?.status}`);
      for (const { data } of events) if (data.cause === 'lost') note('lease lost');
      broken.push(...brokenPromises(events).map((lack) => `P1: it is ready, and was not ${lack}`));
      broken.push(...unjudged(events, note), ...unfenced(events), ...failedForNothing(events), ...overdrawn(events));
      broken.push(...repeatsOf(events).map((what) => `P7: ${what}`));
    }
    found.push(...broken.map((violation) => `${violation} (${stream})`));
  }

  const tries = performed.map(({ run }) => `${run.id} ${run.token}`);
  if (new Set(tries).size < tries.length) found.push('P7: one lease was given twice');
  const { broken, spend } = brokenBudgets(log);
  const { dayCostUsd } = log.find(({ data }) => data.settings)?.data.settings.limits ?? {};
  if (Math.max(...Object.values(spend)) > dayCostUsd * 1e6) found.push('P5: a day cost more than its budget');
  if (!isDeepStrictEqual(spend, database.spend)) found.push("P6: the day's spend is not the log's");
  return [...found, ...broken.map((what) => `P5: ${what}`)];
}
