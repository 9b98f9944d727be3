import { START, type Place } from './checkpoint';
import type { Envelope } from './envelope';
import { readPublicKey, type PublicKey } from './keys';
import { lineOf, LogCursor, SPAN_EVENTS, type LogSource } from './log-cursor';
import { SignedLog, type CheckpointId } from './signed-log';

/** What an export needs from the signer. */
export interface ExportPlan {
  publicKey: string;
  /** The last checkpoint to include. Unset when there is none. */
  last?: CheckpointId;
  lastLine: { end: Envelope } | { refusal: string };
}

export const contradictionMessage = (finding: string): string =>
  `Andon signs nothing more, because ${finding}. Find out who changed the database, and check ANDON_AUDIT_KEY. ` +
  'After a restore or a change of key, an admin runs `andon audit restart --reason "…"`.';

/**
 * Each checkpoint, then its events, and last a signed end. A log that contradicts its checkpoints is given whole too,
 * as evidence, but ends in a refusal. `report` tells the signer where the first contradiction is.
 */
export async function* exportLog(
  source: LogSource,
  { publicKey, last, lastLine }: ExportPlan,
  report: (epoch: number, from: Place) => Promise<unknown>,
): AsyncIterable<string> {
  const log = new SignedLog(source, readPublicKey(publicKey) as PublicKey);
  const cursor = new LogCursor(source, START.position);
  for await (const { line, events, from, contradiction } of last ? log.spans(last, START, cursor) : []) {
    if (last && contradiction && 'end' in lastLine) {
      lastLine = { refusal: contradictionMessage(contradiction) };
      await report(last.epoch, from);
    }
    yield line + events.map(lineOf).join('');
  }
  if ('refusal' in lastLine) {
    for (let events; (events = await cursor.take(SPAN_EVENTS)).length > 0;) yield events.map(lineOf).join('');
  }
  yield `${JSON.stringify(lastLine)}\n`;
}
