import type { Run, Step } from '@andon/run';

/** A step that needs a worker. */
export interface Waiting {
  run: Run;
  step: Step;
}

/** Who takes turns with whom: projects, and repositories for runs that have none. */
export const shareOf = ({ project, source }: Run): string =>
  project === null ? `repository:${source.key}` : `project:${project}`;

/** A step that was cut off has had its wait, and takes the next free slot however long the line is. */
const placeOf = ({ step }: Waiting): string => (step.startedAt ? '' : step.waitingSince);

const compare = (first: string, second: string): number => Number(first > second) - Number(first < second);

/** Counts by key, and forgets a key at zero. */
export class Counter {
  private readonly counts = new Map<string, number>();

  of(key: string): number {
    return this.counts.get(key) ?? 0;
  }

  add(key: string, amount: number): void {
    const count = this.of(key) + amount;
    if (count === 0) this.counts.delete(key);
    else this.counts.set(key, count);
  }
}

/**
 * The steps that wait for one service. The share with the fewest steps running there goes first, of equal shares the one
 * whose last turn is longest ago, and within a share the longest wait. All of that follows from the log, so every engine
 * has the same order.
 */
export class FairQueue {
  private readonly lines = new Map<string, Waiting[]>();
  private readonly running = new Counter();
  private readonly lastTurnMs = new Map<string, number>();

  get length(): number {
    return [...this.lines.values()].reduce((sum, line) => sum + line.length, 0);
  }

  add(waiting: Waiting): void {
    const line = this.lines.get(shareOf(waiting.run)) ?? [];
    this.lines.set(shareOf(waiting.run), line);
    line.splice(line.findLastIndex((other) => placeOf(other) <= placeOf(waiting)) + 1, 0, waiting);
  }

  remove({ run, step }: Waiting): void {
    const line = this.lines.get(shareOf(run)) ?? [];
    const index = line.findIndex((other) => other.step === step);
    line.splice(index, 1);
    if (line.length === 0) this.lines.delete(shareOf(run));
  }

  started(run: Run): void {
    this.running.add(shareOf(run), 1);
  }

  ended(run: Run): void {
    this.running.add(shareOf(run), -1);
  }

  hadTurn(run: Run, atMs: number): void {
    this.lastTurnMs.set(shareOf(run), Math.max(atMs, this.turnOf(shareOf(run))));
  }

  /** The first step of each share, in the order in which they are due. */
  heads(): Waiting[] {
    return [...this.lines]
      .map(([share, line]) => ({
        head: line[0] as Waiting,
        running: this.running.of(share),
        turnMs: this.turnOf(share),
      }))
      .sort((a, b) => a.running - b.running || a.turnMs - b.turnMs || compare(placeOf(a.head), placeOf(b.head)))
      .map(({ head }) => head);
  }

  private turnOf(share: string): number {
    return this.lastTurnMs.get(share) ?? 0;
  }
}
