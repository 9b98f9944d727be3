import type { EventView } from '@andon/protocol';
import { DrivenRun } from '../../run/test/driven-run';
import { CHECKPOINT, END, hashOf, readSigningKey, seal, spanOf, START, type Restart } from '../src';

export const keyFrom = (seed: number) => readSigningKey(Buffer.alloc(32, seed).toString('base64'))!;
export const KEY = keyFrom(1);
export const AT = '2027-01-01T00:00:00.000Z';

type UnchainedEvent = Pick<EventView, 'stream' | 'type' | 'data'> & Partial<EventView>;

/** Numbers and hashes events, as the engine does, and as a database's owner can. */
export function chained(unchained: readonly UnchainedEvent[]): EventView[] {
  const heads = new Map<string, EventView>();
  return unchained.map((given) => {
    const head = heads.get(given.stream);
    const runId = given.stream.startsWith('run-') ? given.stream : null;
    const link = { seq: (head?.seq ?? 0) + 1, previousHash: head?.hash ?? null };
    const body = JSON.parse(JSON.stringify({ at: AT, actor: 'engine', version: 1, ...given, runId, ...link }));
    heads.set(given.stream, { ...body, hash: hashOf(body) });
    return heads.get(given.stream)!;
  });
}

export const eventsOfRun = (stream: string, run = new DrivenRun().passTo()): UnchainedEvent[] =>
  run.events.map((event) => ({ ...event, stream, data: { ...event.data, ...('id' in event.data && { id: stream }) } }));

/** An export, as the signer would give it if it had never seen other events. */
export function exportOf(
  events: readonly EventView[],
  { key = KEY, span = 10, restart = undefined as Restart | undefined } = {},
) {
  const epoch = restart ? 2 : 1;
  const lines: object[] = [];
  let from = START;
  while (from.size < events.length) {
    const under = events.slice(from.size, from.size + span);
    const leaves = under.map((event, index) => ({ ...event, position: 2 * (from.size + index) }));
    const checkpoint = { epoch, at: AT, ...spanOf(from, leaves), ...(from === START && { restart }) };
    lines.push({ checkpoint: seal(CHECKPOINT, checkpoint, key) }, ...under);
    from = checkpoint.to;
  }
  lines.push({ end: seal(END, { epoch, at: AT, size: from.size, root: from.root }, key) });
  return lines as (EventView & { checkpoint?: { payload: string }; end?: object })[];
}
