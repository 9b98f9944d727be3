import { CHECKPOINT, differenceFrom, parseJson, sameMark, seal, unseal } from '@andon/audit';
import type { Checkpoint, Opened, Place, SigningKey } from '@andon/audit';
import { Database } from '@andon/store';
import { Inject, Injectable } from '@nestjs/common';
import { LogCursor, rehashed, SPAN_EVENTS, type StoredEvent } from './log-cursor';
import { SIGNING_KEY } from './signing-key';

const CHECKPOINTS_PER_READING = 10;

interface Row {
  epoch: number;
  first_event: number;
  last_position: number;
  envelope: string;
}

export interface Signed {
  checkpoint: Checkpoint;
  /** As it stands in an export. */
  line: string;
}

export type Stored = Row & Opened<Checkpoint> & { line: string };

/** A stored checkpoint with the events that now stand under it. */
export interface Span {
  line: string;
  events: StoredEvent[];
  /** The end of the last span before this one that was sound. */
  from: Place;
  contradiction?: string;
}

const checkpointLine = (envelope: unknown): string => `${JSON.stringify({ checkpoint: envelope ?? null })}\n`;

/** The checkpoints in the database. Nothing in a row is believed until its signature holds. */
@Injectable()
export class SignedLog {
  constructor(
    private readonly database: Database,
    @Inject(SIGNING_KEY) private readonly key: SigningKey,
  ) {}

  async newest(): Promise<Stored | undefined> {
    return (await this.select('ORDER BY epoch DESC, first_event DESC LIMIT 1', []))[0];
  }

  async covering(epoch: number, position: number): Promise<Stored | undefined> {
    const clauses = 'WHERE epoch = $1 AND last_position >= $2 ORDER BY last_position LIMIT 1';
    return (await this.select(clauses, [epoch, position]))[0];
  }

  async eventsUnder({ from, to, events }: Checkpoint): Promise<StoredEvent[]> {
    return rehashed(await new LogCursor(this.database, from.position, to.position).take(events.length + 1));
  }

  async eventsAfter({ position }: Place): Promise<StoredEvent[]> {
    return rehashed(await new LogCursor(this.database, position).take(SPAN_EVENTS));
  }

  /** Gives nothing if another replica has signed from the same place first. */
  async add(checkpoint: Checkpoint): Promise<Signed | undefined> {
    const envelope = seal(CHECKPOINT, checkpoint, this.key);
    const added = await this.database.rows(
      'INSERT INTO checkpoints VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING epoch',
      [checkpoint.epoch, checkpoint.from.size + 1, checkpoint.to.position, JSON.stringify(envelope)],
    );
    return added.length > 0 ? { checkpoint, line: checkpointLine(envelope) } : undefined;
  }

  /** Holds each checkpoint from `from` up to `last` against the log, and goes on past a contradiction. */
  async *spans(last: Pick<Row, 'epoch' | 'first_event'>, from: Place, cursor?: LogCursor): AsyncGenerator<Span> {
    cursor ??= new LogCursor(this.database, from.position);
    for (let next = from.size + 1; next <= last.first_event;) {
      const page = await this.select(
        `WHERE epoch = $1 AND first_event BETWEEN $2 AND $3 ORDER BY first_event LIMIT ${CHECKPOINTS_PER_READING}`,
        [last.epoch, next, last.first_event],
      );
      if (page.length === 0) {
        yield { line: '', events: [], from, contradiction: gone(from) };
        return;
      }
      for (const stored of page) {
        const events = await cursor.take(SPAN_EVENTS + 1, stored.last_position);
        const contradiction = contradictionIn(stored, from, events);
        yield { line: stored.line, events, from, contradiction };
        if (!contradiction && 'content' in stored) from = stored.content.to;
        next = stored.first_event + 1;
      }
    }
  }

  private async select(clauses: string, parameters: unknown[]): Promise<Stored[]> {
    const rows = await this.database.rows<Row>(`SELECT * FROM checkpoints ${clauses}`, parameters);
    return rows.map((row) => {
      const envelope = parseJson(row.envelope);
      const opened = unseal(CHECKPOINT, envelope, this.key.public);
      const misfiled = 'content' in opened && !isFiledRight(opened.content, row);
      return { ...row, line: checkpointLine(envelope), ...(misfiled ? { problem: 'was moved' } : opened) };
    });
  }
}

const isFiledRight = ({ epoch, from, to }: Checkpoint, row: Row): boolean =>
  epoch === row.epoch && from.size + 1 === row.first_event && to.position === row.last_position;

const gone = ({ size }: Place): string => `the checkpoint that follows the first ${size} events is gone`;

function contradictionIn(stored: Stored, from: Place, events: readonly StoredEvent[]): string | undefined {
  if ('problem' in stored) return `a stored checkpoint ${stored.problem}`;
  if (!sameMark(stored.content.from, from)) return gone(from);
  const actual = rehashed(events);
  const mislabelled = events.some(({ hash }, index) => hash !== actual[index]?.hash);
  return differenceFrom(stored.content, actual) ?? (mislabelled ? "an event's stored hash was changed" : undefined);
}
