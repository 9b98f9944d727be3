import type { EventView } from '@andon/protocol';
import { CompressedRuns } from './compressed-runs';
import { explainMissingEvent } from './missing-event';
import { CHECKPOINT, END, entryOf, eventOf, extend, nameOf, sameHead, START } from './checkpoint';
import type { Checkpoint, End, LogHead, Restart } from './checkpoint';
import { EarlierCheckpoints, type EarlierFile } from './earlier-checkpoints';
import { unseal, type PayloadKind } from './envelope';
import { hashOf } from './event-hash';
import { Lines, type Line } from './export-line';
import type { PublicKey } from './keys';
import { Rejection, type Fault } from './rejection';
import { replay } from './replay';

export interface VerifyOptions {
  key: PublicKey;
  /** Exports or checkpoints from before, which this export must continue. */
  earlier?: EarlierFile[];
  /** The epoch that the auditor knows of. */
  epoch?: number;
}

/** How much was examined. */
export interface Verified {
  events: number;
  checkpoints: number;
  runs: number;
  readyCommits: number;
  purges: number;
  /** How many events the earlier files vouch for. */
  earlierEvents: number;
  epoch: number;
  exportedAt: string;
  root: string;
}

export type Verdict = ({ ok: true } & Verified) | ({ ok: false } & Fault);

/** Reads an export once, line by line, and gives its first fault. */
export async function verifyExport(texts: AsyncIterable<string>, options: VerifyOptions): Promise<Verdict> {
  const verification = new Verification(new Lines(texts), options);
  try {
    return { ok: true, ...(await verification.run()) };
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    return { ok: false, code: error.code, message: error.message, line: verification.line, event: error.event };
  }
}

class Verification {
  line = 0;
  private logHead: LogHead = START;
  private checkpoint?: Checkpoint;
  private restart?: Restart & { at: string };
  private earlier: EarlierCheckpoints[] = [];
  private readonly heads = new Map<string, { seq: number; hash: string }>();
  private readonly counts = { checkpoints: 0, runs: 0, readyCommits: 0, purges: 0 };
  private readonly runStates = new CompressedRuns();

  constructor(
    private readonly lines: Lines,
    private readonly options: VerifyOptions,
  ) {}

  async run(): Promise<Verified> {
    for (const file of this.options.earlier ?? [])
      this.earlier.push(await EarlierCheckpoints.open(file, this.options.key));
    let end: End | undefined;
    for await (const line of this.lines) {
      this.line = this.lines.number;
      if (end) throw new Rejection('unsigned', 'The export goes on after its signed end.', eventIn(line));
      if (line.kind === 'event') await this.takeEvent(line.event);
      else end = await this.takeOther(line);
    }
    await this.requireNoneMissing();
    if (this.logHead.size === 0) throw new Rejection('empty', 'The export holds no event, so nothing was verified.');
    if (!end) {
      throw new Rejection(
        'cut_short',
        `The export was cut short: it has no signed end after ${this.logHead.size} events.`,
      );
    }
    for (const earlier of this.earlier) earlier.finish(this.logHead);
    this.requireKnownEpoch(end.epoch);
    const earlierEvents = Math.max(0, ...this.earlier.map(({ confirmed }) => confirmed));
    return { events: end.size, ...this.counts, earlierEvents, epoch: end.epoch, exportedAt: end.at, root: end.root };
  }

  private async takeEvent(event: EventView): Promise<void> {
    if (hashOf(event) !== event.hash) {
      throw new Rejection('edited', `An event was edited: ${nameOf(event)} does not match its hash.`, event);
    }
    const checkpoint = await this.requireSigned(event);
    const head = this.heads.get(event.stream);
    if (event.seq !== (head?.seq ?? 0) + 1 || event.previousHash !== (head?.hash ?? null)) {
      throw new Rejection('broken_chain', `The chain breaks: ${nameOf(event)} does not follow the one before.`, event);
    }
    this.heads.set(event.stream, { seq: event.seq, hash: event.hash });

    this.logHead = extend(this.logHead, event);
    if (this.logHead.size === checkpoint.to.size && !sameHead(this.logHead, checkpoint.to)) {
      const message = `One of the ${checkpoint.events.length} events up to here differs from what was signed at ${checkpoint.at}.`;
      throw new Rejection('recomputed', message);
    }
    for (const earlier of this.earlier) await earlier.follow(event, this.logHead);

    if (event.type === 'artifact.purged') this.counts.purges += 1;
    if (!event.stream.startsWith('run-')) return;
    replay(this.runStates, event);
    if (event.seq === 1) this.counts.runs += 1;
    if (event.type === 'run.readied') this.counts.readyCommits += 1;
  }

  /** A checkpoint stands before its events, so each event is judged as it comes. */
  private async requireSigned(event: EventView): Promise<Checkpoint> {
    const { checkpoint, expectedEntry } = this;
    if (!checkpoint || !expectedEntry) {
      throw new Rejection('unsigned', `No checkpoint covers ${nameOf(event)}.${await this.serverRefusal()}`, event);
    }
    const entry = entryOf(event);
    if (entry === expectedEntry) return checkpoint;
    const expected = eventOf(expectedEntry);
    if (expected.stream === event.stream && expected.seq === event.seq) {
      const message = `A chain was recomputed: ${nameOf(event)} is not the event that was signed at ${checkpoint.at}.`;
      throw new Rejection('recomputed', message, event);
    }
    const foundIsSigned = checkpoint.events.includes(entry, this.logHead.size - checkpoint.from.size);
    const found: Line = { kind: 'event', event };
    throw await explainMissingEvent({ expected, signedAt: checkpoint.at, found, foundIsSigned }, this.lines);
  }

  private async takeOther(line: Exclude<Line, { kind: 'event' }>): Promise<End | undefined> {
    if (line.kind === 'unreadable') {
      for await (const _next of this.lines) throw this.unreadable('is no event and no checkpoint');
      throw this.unreadable('is the last, and is no event and no checkpoint: the export was cut short or is none');
    }
    await this.requireNoneMissing(line);
    if (line.kind === 'refusal') throw new Rejection('unsigned', `The server would not sign this log. ${line.message}`);
    if (line.kind === 'end') {
      const end = this.open(END, 'end', line.envelope);
      this.requireJoin(end, end.epoch);
      return end;
    }
    const checkpoint = this.open(CHECKPOINT, 'checkpoint', line.envelope);
    this.requireJoin(checkpoint.from, checkpoint.epoch);
    this.checkpoint = checkpoint;
    this.restart ??= checkpoint.restart && { ...checkpoint.restart, at: checkpoint.at };
    this.counts.checkpoints += 1;
    return undefined;
  }

  /** The entry of the event that must come next. */
  private get expectedEntry(): string | undefined {
    return this.checkpoint?.events[this.logHead.size - this.checkpoint.from.size];
  }

  private async requireNoneMissing(found?: Line): Promise<void> {
    const { checkpoint, expectedEntry } = this;
    if (!checkpoint || !expectedEntry) return;
    throw await explainMissingEvent({ expected: eventOf(expectedEntry), signedAt: checkpoint.at, found }, this.lines);
  }

  private requireJoin(logHead: LogHead, epoch: number): void {
    if (logHead.size > this.logHead.size) {
      const message = `Events ${this.logHead.size + 1} to ${logHead.size} of the log were dropped, with their checkpoints.`;
      throw new Rejection('dropped', message);
    }
    if (!sameHead(logHead, this.logHead) || epoch !== (this.checkpoint?.epoch ?? epoch)) {
      throw new Rejection('reordered', 'This line was signed for another place, or for another log.');
    }
  }

  private requireKnownEpoch(epoch: number): void {
    const known = this.options.epoch ?? 1;
    if (epoch === known) return;
    if (epoch < known) throw new Rejection('signed_anew', `The export is of epoch ${epoch}, before epoch ${known}.`);
    const { at, actor, reason, contradiction } = { ...this.restart };
    throw new Rejection(
      'signed_anew',
      `At ${at}, ${actor} had the log signed anew ("${reason}"), because ${contradiction}. ` +
        `The signatures say nothing of what the log held before then. If you accept that, add --epoch ${epoch}.`,
    );
  }

  private open<Content>(kind: PayloadKind<Content>, name: string, envelope: unknown): Content {
    const opened = unseal(kind, envelope, this.options.key);
    if ('problem' in opened) throw new Rejection('bad_signature', `The ${name} ${opened.problem}.`);
    return opened.content;
  }

  private unreadable(problem: string): Rejection {
    const expected = this.expectedEntry === undefined ? undefined : eventOf(this.expectedEntry);
    const place = expected ? `, where ${nameOf(expected)} belongs,` : '';
    return new Rejection('unreadable', `The line${place} ${problem}.`, expected);
  }

  private async serverRefusal(): Promise<string> {
    for await (const line of this.lines) if (line.kind === 'refusal') return ` The server said: ${line.message}`;
    return '';
  }
}

const eventIn = (line: Line): EventView | undefined => (line.kind === 'event' ? line.event : undefined);
