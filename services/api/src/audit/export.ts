import { END, seal, START, type SigningKey } from '@andon/audit';
import type { Database } from '@andon/store';
import { setFlagsFromString } from 'node:v8';
import { Contradiction, findingOf } from './contradiction';
import { lineOf, LogCursor, SPAN_EVENTS } from './log-cursor';
import type { Signed, SignedLog } from './signed-log';
import type { Signer } from './signer';

interface Parts {
  sql: Database;
  log: SignedLog;
  signer: Signer;
  key: SigningKey;
}

/** Signs what is new, and gives the export. A fault up to here can still be answered with an error. */
export async function openExport(parts: Parts): Promise<AsyncIterable<string>> {
  // By default V8 lets garbage grow to several times what is live, and an export makes little else.
  setFlagsFromString('--heap-growing-percent=30');
  const at = new Date().toISOString();
  return exportOf(parts, await parts.signer.sign().catch(findingOf), at);
}

/**
 * Each checkpoint, then its events, and last a signed end. A log that contradicts its checkpoints is given whole too,
 * as evidence, but ends in a refusal.
 */
async function* exportOf(parts: Parts, head: Signed | Contradiction | undefined, at: string): AsyncIterable<string> {
  const { sql, log, signer, key } = parts;
  let refusal = head instanceof Contradiction ? head : undefined;
  const signed = head instanceof Contradiction ? undefined : head?.checkpoint;
  const last = refusal ? await log.newest() : signed && { epoch: signed.epoch, first_event: signed.from.size + 1 };

  const cursor = new LogCursor(sql, START.position);
  for await (const { line, events, from, contradiction } of last ? log.spans(last, START, cursor) : []) {
    if (contradiction && !refusal) {
      refusal = new Contradiction(contradiction);
      await signer.suspect(last?.epoch ?? 1, from);
    }
    yield line + events.map(lineOf).join('');
  }
  if (!refusal) {
    const { size, root } = signed?.to ?? START;
    yield `${JSON.stringify({ end: seal(END, { epoch: signed?.epoch ?? 1, at, size, root }, key) })}\n`;
    return;
  }
  for (let events; (events = await cursor.take(SPAN_EVENTS)).length > 0;) yield events.map(lineOf).join('');
  yield `${JSON.stringify({ refusal: refusal.message })}\n`;
}
