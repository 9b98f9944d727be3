import type { EventView } from '@andon/protocol';
import { evolve, readEvent, type Run } from '@andon/run';
import { rowOf, viewOf, type EventRow } from '@andon/store';
import { isDeepStrictEqual } from 'node:util';
import { brokenOverlaps, brokenPromises, type RawEvent } from '../../libs/run/test/oracle';
import { brokenBudgets, repeatsOf } from '../fleet/log-checks';
import { hashOf } from '../fleet/sample-run';
import { reportOf, type Try } from './host';
import type { MemoryDatabase } from './memory-store';

type LoggedEvent = EventView & RawEvent;

/** P2: after a review or a gate that gave no verdict, nothing but the escalation happens until a person acts. */
function* missingVerdicts(events: RawEvent[], count: (what: string) => void): Iterable<string> {
  const judges = new Set<unknown>();
  let owed = false;
  for (const { type, data } of events) {
    if (type === 'step.requested' && /reviewer|gate/.test(String(data.service))) judges.add(data.step);
    if (owed && (type === 'run.readied' || (type === 'step.requested' && !data.escalation)))
      yield 'P2: it went on without a verdict';
    if (type === 'step.finished' && data.outcome === 'stopped' && judges.has(data.step)) owed = true;
    if (owed && type === 'run.escalated') count(String(data.reason?.code));
    if (/^run\.(escalated|cancelled|failed)$/.test(type)) owed = false;
  }
  if (owed) yield 'P2: no person was called';
}

/** P7: only the try that holds the lease may end a step. */
function* staleResults(events: RawEvent[]): Iterable<string> {
  const tokens = new Map<unknown, number>();
  for (const { type, data, runId } of events) {
    if (type === 'step.started') tokens.set(data.step, Number(data.token));
    if (
      type === 'step.finished' &&
      data.report &&
      data.report !== reportOf(String(runId), Number(tokens.get(data.step)))
    )
      yield 'P7: a try that had lost its lease ended a step';
  }
}

/** P7: the engine ends a run whose decision throws. That must not pass for a run that came to rest. */
function* needlessFailures(events: RawEvent[]): Iterable<string> {
  for (const { type, data } of events)
    if (type === 'run.failed' && !data.message?.endsWith('sent a result that cannot be read.'))
      yield `P7: it failed for no fault of its workers: ${data.message}`;
}

/** P5: no try spends more than the log has set aside for it. */
function* overspending(events: RawEvent[]): Iterable<string> {
  const allowances = new Map<unknown, number>();
  for (const { type, data } of events) {
    const allowance = data.allowanceMicroUsd ?? allowances.get(data.step) ?? 0;
    allowances.set(data.step, allowance);
    if ((data.usage?.costMicroUsd ?? 0) > allowance) yield `P5: ${type} is charged more than its allowance`;
  }
}

/** P5: a request for money that arrives again could take back what its worker is already spending. */
function* repeatedRequests(events: RawEvent[]): Iterable<string> {
  const ordinals = new Map<unknown, number>();
  for (const { type, data } of events) {
    if (type === 'step.started') ordinals.set(data.step, 0);
    if (data.ordinal === undefined) continue;
    if (data.ordinal <= Number(ordinals.get(data.step))) yield 'P5: an old request changed an allowance';
    ordinals.set(data.step, data.ordinal);
  }
}

/** P6: the log is a chain, and whatever an engine stored or told a worker is a fold of it. */
function* inconsistencies(
  rows: EventRow[],
  events: EventView[],
  database: MemoryDatabase,
  performed: Try[],
): Iterable<string> {
  const linked = (event: EventView, index: number): boolean =>
    event.seq === index + 1 &&
    event.previousHash === (events[index - 1]?.hash ?? null) &&
    event.hash === hashOf(String(rows[index]?.body));
  if (!events.every(linked)) return void (yield 'P6: the chain is broken');
  const runId = events[0]?.runId;
  if (!runId) return;

  const states: Run[] = [];
  for (const event of events) states.push(evolve(states.at(-1), readEvent(event)));
  if (!isDeepStrictEqual(rowOf(states.at(-1) as Run), database.runs.get(runId))) yield 'P6: its row is not its fold';
  for (const { run, position } of performed.filter(({ run }) => run.id === runId)) {
    if ((rows[run.seq - 1]?.position ?? Infinity) > position)
      yield 'P7: a step was performed before its start was committed';
    else if (JSON.stringify(run) !== JSON.stringify(states[run.seq - 1]))
      yield 'P6: a worker got a state that is no fold';
  }
}

export function violationsOf(database: MemoryDatabase, performed: Try[], accepted: string[]): string[] {
  const { count } = database.world;
  const found = accepted.filter((id) => !database.streams.has(id)).map((id) => `P7: ${id} is lost`);
  const log = database.rows.map(viewOf) as LoggedEvent[];
  for (const [stream, rows] of database.streams) {
    const events = rows.map(({ position }) => log[position - 1] as LoggedEvent);
    const broken = [...inconsistencies(rows, events, database, performed)];
    if (events[0]?.type === 'run.requested') {
      count(`run ${String(database.runs.get(stream)?.status)}`);
      for (const { data } of events) if (data.cause === 'lost') count('lease lost');
      broken.push(...brokenPromises(events).map((lack) => `P1: it is ready, and was not ${lack}`));
      broken.push(...brokenOverlaps(events, count).map((what) => `P1: ${what}`));
      broken.push(
        ...missingVerdicts(events, count),
        ...staleResults(events),
        ...needlessFailures(events),
        ...overspending(events),
        ...repeatedRequests(events),
      );
      broken.push(...repeatsOf(events).map((what) => `P7: ${what}`));
    }
    found.push(...broken.map((violation) => `${violation} (${stream})`));
  }

  if (database.active.length === 0 && database.leases.size > 0) found.push('P7: a lease outlived its run');
  const tries = performed.map(({ run }) => `${run.id} ${run.token}`);
  if (new Set(tries).size < tries.length) found.push('P7: one lease was given twice');
  const { broken, spend } = brokenBudgets(log);
  const dayCostUsd = log.find(({ data }) => data.settings)?.data.settings?.limits.dayCostUsd ?? Infinity;
  if (Math.max(...Object.values(spend)) > dayCostUsd * 1e6) found.push('P5: a day cost more than its budget');
  if (!isDeepStrictEqual(spend, database.spend)) found.push("P6: the day's spend is not the log's");
  return [...found, ...broken.map((what) => `P5: ${what}`)];
}
