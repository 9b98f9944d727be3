import { nameOf, type EventName } from './checkpoint';
import type { Line } from './export-line';
import { Rejection } from './rejection';

export interface MissingEvent {
  /** What a checkpoint signed for this place. */
  expected: EventName;
  signedAt: string;
  /** What stands there instead, unless the export has ended. */
  found?: Line;
  /** Whether the checkpoint lists the found event further on. */
  foundIsSigned?: boolean;
}

/** Reads the rest of the export to learn what became of an event that is not in its place. */
export async function explainMissingEvent(missing: MissingEvent, rest: AsyncIterable<Line>): Promise<Rejection> {
  const { expected, signedAt, found, foundIsSigned } = missing;
  const signed = `${nameOf(expected)}, which was signed at ${signedAt}`;
  if (!found) return new Rejection('cut_short', `The export was cut short before ${signed}.`, expected);

  const intruder = found.kind === 'event' ? found.event : undefined;
  let streamIsLeft = expected.seq > 1 || intruder?.stream === expected.stream;
  for await (const line of rest) {
    if (line.kind !== 'event' || line.event.stream !== expected.stream) continue;
    streamIsLeft = true;
    if (line.event.seq !== expected.seq) continue;
    return intruder && !foundIsSigned
      ? new Rejection('inserted', `The export has ${nameOf(intruder)} where it was not signed.`, intruder)
      : new Rejection('reordered', `Events were reordered: ${signed}, belongs here and comes later.`, expected);
  }
  if (streamIsLeft) return new Rejection('dropped', `An event was dropped: ${signed}, is missing.`, expected);
  const what = expected.stream.startsWith('run-') ? 'run' : 'stream';
  const message = `A whole ${what} was removed: no event is left of ${expected.stream}, which was signed at ${signedAt}.`;
  return new Rejection('run_removed', message, expected);
}
