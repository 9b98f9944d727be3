import type { EventView } from '@andon/protocol';
import { EVENT_VERSION, evolve, fold, readEvent, type Run } from '@andon/run';
import { hash as digest } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

export interface EventRow {
  position: number;
  body: string;
  hash: string;
}

export const viewOf = ({ body, hash }: Omit<EventRow, 'position'>): EventView => ({
  ...(JSON.parse(body) as Omit<EventView, 'hash'>),
  hash,
});

export const isRunStream = (stream: string): boolean => stream.startsWith('run-');

/** An escaped backslash, or half a surrogate pair, which is the only kind of surrogate that JSON escapes. */
const ESCAPES = /\\\\|(\\ud[89a-f]..)/g;

/** Canonical JSON. The verifier checks it with a second library, which is three times as slow. */
function bodyOf(envelope: object): string {
  const body = stringify(envelope);
  // Canonical JSON has no form for half a surrogate pair, which a file name or a setting can hold.
  const wellFormed = body.replace(ESCAPES, (escape, half) => (half ? '\ufffd' : escape));
  return wellFormed === body ? body : stringify(JSON.parse(wellFormed) as object);
}

/** Throws unless the events form an unbroken chain from `after`, or from the first. */
export function checkChain(events: readonly EventView[], after?: Tip): void {
  const broken = events.find((event, index) => event.previousHash !== ((events[index - 1] ?? after)?.hash ?? null));
  if (broken) throw new Error(`The log of ${broken.stream} is broken at event ${broken.seq}.`);
}

export const foldStream = (events: readonly EventView[]): Run | undefined => fold(events.map(readEvent));

export type NewEvent = Pick<EventView, 'type' | 'at' | 'actor' | 'data'>;

/** An event with the exact bytes that are stored and hashed. */
export interface SealedEvent extends EventView {
  body: string;
}

export type Tip = Pick<EventView, 'seq' | 'hash'>;

/** Chains events on to a stream's last. Each comes back as a reader of the log would get it. */
export function seal(stream: string, after: Tip | undefined, events: readonly NewEvent[]): SealedEvent[] {
  const runId = isRunStream(stream) ? stream : null;
  let previous = after;
  return events.map(({ type, at, actor, data }) => {
    const [seq, previousHash] = [(previous?.seq ?? 0) + 1, previous?.hash ?? null];
    const body = bodyOf({ actor, at, data, previousHash, runId, seq, stream, type, version: EVENT_VERSION });
    return (previous = Object.assign(JSON.parse(body) as EventView, { body, hash: digest('sha256', body) }));
  });
}

/** A run, and the event up to which it is folded. */
export interface Folded {
  run: Run;
  tip: Tip;
}

/** Throws unless the events follow on from `before`, and this version can read them. */
export function foldOnto(before: Folded | undefined, stored: readonly EventView[]): Folded | undefined {
  const last = stored.at(-1);
  if (!last) return before;
  checkChain(stored, before?.tip);
  const run = stored.map(readEvent).reduce<Run | undefined>(evolve, before?.run) as Run;
  return { run, tip: { seq: last.seq, hash: last.hash } };
}

export function byStream(events: readonly EventView[]): Map<string, EventView[]> {
  const streams = new Map<string, EventView[]>();
  for (const event of events) if (!streams.get(event.stream)?.push(event)) streams.set(event.stream, [event]);
  return streams;
}
