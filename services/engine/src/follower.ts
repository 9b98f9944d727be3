import type { EventView } from '@andon/protocol';
import { evolve, readEvent, type Run } from '@andon/run';
import { checkChain, isRunStream, spendOf, viewOf, type Head, type LogAccess, type Unreadable } from '@andon/store';
import { Board, type Folded } from './board';

const EVENTS_PER_PAGE = 2000;
const RUNS_PER_PAGE = 200;

/** Throws unless the events follow on from `before`, and this version can read them. */
export function foldOnto(before: Folded | undefined, stored: readonly EventView[]): Folded | undefined {
  const last = stored.at(-1);
  if (!last) return before;
  checkChain(stored, before?.tip);
  const run = stored.map(readEvent).reduce<Run | undefined>(evolve, before?.run) as Run;
  return { run, tip: { seq: last.seq, hash: last.hash } };
}

/**
 * Keeps the board equal to the fold of the log up to `head`. Every read is bounded by a position, so it needs no lock.
 * A run that cannot be folded is left off the board, and holds up no other.
 */
export class Follower {
  board = new Board();
  head?: Head;

  constructor(private readonly unreadable: Unreadable) {}

  /** Tells whether someone else had written. */
  async catchUp(log: LogAccess): Promise<boolean> {
    for (let moved = false; ; moved = true) {
      const head = this.head ?? (await this.load(log));
      const page = await log.from(head.position, EVENTS_PER_PAGE);
      // A database that was restored from a backup no longer has the event that this engine saw last.
      if (head.hash !== null && page.shift()?.hash !== head.hash) {
        this.head = undefined;
        continue;
      }
      const last = page.at(-1);
      if (!last) return moved;
      await this.absorb(log, page.map(viewOf), { position: last.position, hash: last.hash });
      if (page.length < EVENTS_PER_PAGE - 1) return true;
    }
  }

  private async load(log: LogAccess): Promise<Head> {
    const { head, activeRunIds, spend } = await log.overview();
    this.board = new Board();
    this.board.charge(spend);
    for (let start = 0; start < activeRunIds.length; start += RUNS_PER_PAGE) {
      const streams = await log.streams(activeRunIds.slice(start, start + RUNS_PER_PAGE), head.position);
      for (const [runId, events] of streams) this.place(runId, undefined, events);
    }
    return (this.head = head);
  }

  private async absorb(log: LogAccess, page: EventView[], head: Head): Promise<void> {
    const news = new Map<string, EventView[]>();
    for (const event of page.filter(({ stream }) => isRunStream(stream))) {
      if (!news.get(event.stream)?.push(event)) news.set(event.stream, [event]);
    }
    // Such as a run that had stopped, and that a person has taken further.
    const absent = [...news].filter(([id, [first]]) => first?.seq !== 1 && !this.board.get(id)).map(([id]) => id);
    const whole = absent.length > 0 ? await log.streams(absent, head.position) : undefined;

    for (const [runId, events] of news) {
      this.board.charge(spendOf(events));
      this.place(runId, this.board.get(runId), whole?.get(runId) ?? events);
    }
    this.head = head;
  }

  private place(runId: string, before: Folded | undefined, events: readonly EventView[]): void {
    try {
      const folded = foldOnto(before, events);
      this.board.put(runId, folded);
      if (folded) this.board.noteTurns(before?.run, folded.run);
    } catch (error) {
      this.board.put(runId, undefined);
      this.unreadable(runId, error);
    }
  }
}
