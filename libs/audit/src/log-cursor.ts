import type { Leaf } from './checkpoint';
import { sha256 } from './event-hash';

/** The most events under one checkpoint, and in one reading. Few enough to be garbage while still young. */
export const SPAN_EVENTS = 250;

export interface StoredEvent extends Leaf {
  position: number;
  body: string;
}

export interface CheckpointRow {
  epoch: number;
  firstEvent: number;
  lastPosition: number;
  envelope: string;
}

/** Where the log and its checkpoints are stored. */
export interface LogSource {
  newest(): Promise<CheckpointRow | undefined>;
  covering(epoch: number, position: number): Promise<CheckpointRow | undefined>;
  between(epoch: number, firstEvent: number, lastEvent: number, limit: number): Promise<CheckpointRow[]>;
  events(afterPosition: number, lastPosition: number, limit: number): Promise<StoredEvent[]>;
}

/** The stored bytes with the hash as a last field: what a reader gets is what was hashed. */
export const lineOf = ({ body, hash }: Pick<StoredEvent, 'body' | 'hash'>): string =>
  `${body.slice(0, -1)},"hash":"${hash}"}\n`;

/** The events as they are, each under the hash of its bytes, whatever hash the database gives it. */
export const rehashed = (events: readonly StoredEvent[]): StoredEvent[] =>
  events.map((event) => ({ ...event, hash: sha256(event.body) }));

/** Reads the log in the order of commit, from after one position up to another. */
export class LogCursor {
  private held: StoredEvent[] = [];

  constructor(
    private readonly source: LogSource,
    private after: number,
    private readonly last = Number.MAX_SAFE_INTEGER,
  ) {}

  /** The next events up to a position, and `most` of them at most. */
  async take(most: number, until = this.last): Promise<StoredEvent[]> {
    while (this.held.length < most && this.after < until) {
      const page = await this.source.events(this.after, this.last, SPAN_EVENTS);
      this.held.push(...page);
      this.after = page.at(-1)?.position ?? this.after;
      if (page.length < SPAN_EVENTS) break;
    }
    const beyond = this.held.findIndex(({ position }) => position > until);
    return this.held.splice(0, Math.min(most, beyond < 0 ? most : beyond));
  }
}
