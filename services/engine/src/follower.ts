import type { EventView } from '@andon/protocol';
import {
  byStream,
  foldOnto,
  isRunStream,
  spendOf,
  viewOf,
  type Folded,
  type Head,
  type LogAccess,
  type Unreadable,
} from '@andon/store';
import { ActiveRuns } from './active-runs';

const EVENTS_PER_PAGE = 2000;
const RUNS_PER_PAGE = 200;

/**
 * Keeps the active set equal to the fold of the log up to `head`. Every read is bounded by a position, so it needs no lock.
 * A run that cannot be folded is left off the active set, and holds up no other.
 */
export class Follower {
  activeRuns = new ActiveRuns();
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
    this.activeRuns = new ActiveRuns();
    this.activeRuns.charge(spend);
    for (let start = 0; start < activeRunIds.length; start += RUNS_PER_PAGE) {
      const streams = await log.streams(activeRunIds.slice(start, start + RUNS_PER_PAGE), head.position);
      for (const [runId, events] of streams) this.place(runId, undefined, events);
    }
    return (this.head = head);
  }

  private async absorb(log: LogAccess, page: EventView[], head: Head): Promise<void> {
    const added = byStream(page.filter(({ stream }) => isRunStream(stream)));
    // Such as a run that had stopped, and that a person has taken further.
    const absent = [...added].filter(([id, [first]]) => first?.seq !== 1 && !this.activeRuns.get(id)).map(([id]) => id);
    const whole = absent.length > 0 ? await log.streams(absent, head.position) : undefined;

    for (const [runId, events] of added) {
      this.activeRuns.charge(spendOf(events));
      this.place(runId, this.activeRuns.get(runId), whole?.get(runId) ?? events);
    }
    this.head = head;
  }

  private place(runId: string, before: Folded | undefined, events: readonly EventView[]): void {
    try {
      const folded = foldOnto(before, events);
      this.activeRuns.put(runId, folded);
      if (folded) this.activeRuns.noteTurns(before?.run, folded.run);
    } catch (error) {
      this.activeRuns.put(runId, undefined);
      this.unreadable(runId, error);
    }
  }
}
