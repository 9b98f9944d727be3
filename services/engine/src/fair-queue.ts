import { openStep, type Run } from '@andon/run';

/** Who takes turns with whom: projects, and repositories for runs that have none. */
export const shareOf = ({ project, source }: Run): string =>
  project === null ? `repository:${source.key}` : `project:${project}`;

const waitingSince = (run: Run): string => openStep(run)?.waitingSince ?? '';

/** Counts by key, and forgets a key at zero. */
export class Tally {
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
 * The steps that wait for one service. The share with the fewest steps running there goes first, equal shares take
 * turns, and within a share the longest wait goes first.
 */
export class FairQueue {
  /** In the order of turns. */
  private readonly lines = new Map<string, Run[]>();
  private readonly running = new Tally();

  add(run: Run): void {
    const line = this.lines.get(shareOf(run)) ?? [];
    this.lines.set(shareOf(run), line);
    line.splice(line.findLastIndex((other) => waitingSince(other) <= waitingSince(run)) + 1, 0, run);
  }

  remove(run: Run): void {
    const line = this.lines.get(shareOf(run)) ?? [];
    line.splice(line.indexOf(run), 1);
    if (line.length === 0) this.lines.delete(shareOf(run));
  }

  started(run: Run): void {
    const share = shareOf(run);
    this.running.add(share, 1);
    const line = this.lines.get(share);
    if (line && this.lines.delete(share)) this.lines.set(share, line);
  }

  ended(run: Run): void {
    this.running.add(shareOf(run), -1);
  }

  /** The first run of each share, in the order in which they are due. */
  heads(): Run[] {
    return [...this.lines]
      .sort(([first], [second]) => this.running.of(first) - this.running.of(second))
      .map(([, line]) => line[0] as Run);
  }
}
