import { CHECKPOINT, differenceFrom, sameHead, type Checkpoint, type Place } from './checkpoint';
import { parseJson, unseal, type Opened } from './envelope';
import type { PublicKey } from './keys';
import { LogCursor, rehashed, SPAN_EVENTS, type CheckpointRow, type LogSource, type StoredEvent } from './log-cursor';

const CHECKPOINTS_PER_READING = 10;

export type CheckpointId = Pick<CheckpointRow, 'epoch' | 'firstEvent'>;

/** `line` is the checkpoint as it stands in an export. */
export type StoredCheckpoint = CheckpointRow & Opened<Checkpoint> & { line: string };

/** A stored checkpoint with the events that now stand under it. */
interface Span {
  line: string;
  events: StoredEvent[];
  /** The end of the last span before this one that was sound. */
  from: Place;
  contradiction?: string;
}

export const checkpointLine = (envelope: unknown): string => `${JSON.stringify({ checkpoint: envelope ?? null })}\n`;

/** The checkpoints in the database. Nothing in a row is believed until its signature holds. */
export class SignedLog {
  constructor(
    private readonly source: LogSource,
    private readonly key: PublicKey,
  ) {}

  async newest(): Promise<StoredCheckpoint | undefined> {
    const row = await this.source.newest();
    return row && this.open(row);
  }

  async covering(epoch: number, position: number): Promise<StoredCheckpoint | undefined> {
    const row = await this.source.covering(epoch, position);
    return row && this.open(row);
  }

  async eventsUnder({ from, to, events }: Checkpoint): Promise<StoredEvent[]> {
    return rehashed(await new LogCursor(this.source, from.position, to.position).take(events.length + 1));
  }

  async eventsAfter({ position }: Place): Promise<StoredEvent[]> {
    return rehashed(await new LogCursor(this.source, position).take(SPAN_EVENTS));
  }

  /** Holds each checkpoint from `from` up to `last` against the log, and goes on past a contradiction. */
  async *spans(last: CheckpointId, from: Place, cursor?: LogCursor): AsyncGenerator<Span> {
    cursor ??= new LogCursor(this.source, from.position);
    for (let next = from.size + 1; next <= last.firstEvent;) {
      const page = await this.source.between(last.epoch, next, last.firstEvent, CHECKPOINTS_PER_READING);
      if (page.length === 0) {
        yield { line: '', events: [], from, contradiction: gone(from) };
        return;
      }
      for (const stored of page.map((row) => this.open(row))) {
        const events = await cursor.take(SPAN_EVENTS + 1, stored.lastPosition);
        const contradiction = contradictionIn(stored, from, events);
        yield { line: stored.line, events, from, contradiction };
        if (!contradiction && 'content' in stored) from = stored.content.to;
        next = stored.firstEvent + 1;
      }
    }
  }

  private open(row: CheckpointRow): StoredCheckpoint {
    const envelope = parseJson(row.envelope);
    const opened = unseal(CHECKPOINT, envelope, this.key);
    const misfiled = 'content' in opened && !isFiledRight(opened.content, row);
    return { ...row, line: checkpointLine(envelope), ...(misfiled ? { problem: 'was moved' } : opened) };
  }
}

const isFiledRight = ({ epoch, from, to }: Checkpoint, row: CheckpointRow): boolean =>
  epoch === row.epoch && from.size + 1 === row.firstEvent && to.position === row.lastPosition;

const gone = ({ size }: Place): string => `the checkpoint that follows the first ${size} events is gone`;

function contradictionIn(stored: StoredCheckpoint, from: Place, events: readonly StoredEvent[]): string | undefined {
  if ('problem' in stored) return `a stored checkpoint ${stored.problem}`;
  if (!sameHead(stored.content.from, from)) return gone(from);
  const actual = rehashed(events);
  const mislabelled = events.some(({ hash }, index) => hash !== actual[index]?.hash);
  return differenceFrom(stored.content, actual) ?? (mislabelled ? "an event's stored hash was changed" : undefined);
}
