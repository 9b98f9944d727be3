import type { EventView, RecordMessage, Work } from '@andon/protocol';
import {
  evolve,
  leasedSteps,
  readEvent,
  waitingSteps,
  type Lease,
  type Run,
  type RunEvent,
  type StepService,
} from '@andon/run';
import {
  foldOnto,
  isRunStream,
  rowOf,
  seal,
  spendOf,
  type Changes,
  type Folded,
  type LogAccess,
  type RunRow,
  type SealedEvent,
  type SpendByDay,
  type Tip,
} from '@andon/store';
import type { ActiveRuns } from './active-runs';

export interface Pointer extends Work {
  service: StepService;
}

export interface RunChange {
  run: Run;
  events: RunEvent[];
}

interface Touched extends RunChange {
  before: Folded | undefined;
  tip: Tip;
  row: RunRow;
}

const leasesOf = (run: Run | undefined): Lease[] => (run ? leasedSteps(run).map(({ lease }) => lease) : []);

const without = (leases: Lease[], others: Lease[]): Lease[] =>
  leases.filter(({ token }) => !others.some((other) => other.token === token));

/** The appends of one commit. Each changes the active set at once, so that the next decision sees it. */
export class Batch {
  readonly events: SealedEvent[] = [];
  /** One for each step that began to wait. */
  readonly pointers: Pointer[] = [];
  readonly touched = new Map<string, Touched>();
  private readonly spend: SpendByDay = {};
  private stored = new Map<string, EventView[]>();
  private readonly tips = new Map<string, Tip | undefined>();

  constructor(
    readonly activeRuns: ActiveRuns,
    readonly nowMs: number,
    /** Set when the database has refused what this batch's only operation decided. */
    readonly rejection?: Error,
  ) {}

  /** Reads what the active set lacks of these streams. */
  async prepare(log: LogAccess, streams: readonly string[], position: number): Promise<void> {
    const runIds = streams.filter((stream) => isRunStream(stream) && !this.activeRuns.get(stream));
    if (runIds.length > 0) this.stored = await log.streams(runIds, position);
    for (const stream of new Set(streams)) if (!isRunStream(stream)) this.tips.set(stream, await log.tipOf(stream));
  }

  /** Throws if the run's log cannot be folded. */
  find(runId: string): Folded | undefined {
    return this.activeRuns.get(runId) ?? this.touched.get(runId) ?? foldOnto(undefined, this.stored.get(runId) ?? []);
  }

  /** All or nothing. The run is folded from what is stored, so it equals what any later reader gets. */
  append(runId: string, from: Folded | undefined, decided: readonly (RunEvent & { actor: string })[]): Run {
    const sealed = seal(runId, from?.tip, decided);
    const events = sealed.map(readEvent);
    const run = events.reduce<Run | undefined>(evolve, from?.run) as Run;
    const row = rowOf(run);
    const { seq, hash } = sealed.at(-1) as SealedEvent;

    const { before, events: earlier } = this.touched.get(runId) ?? { before: from, events: [] };
    this.touched.set(runId, { before, run, tip: { seq, hash }, row, events: [...earlier, ...events] });
    this.events.push(...sealed);
    this.activeRuns.put(runId, { run, tip: { seq, hash } });
    const spend = spendOf(events);
    this.activeRuns.charge(spend);
    for (const [day, microUsd] of Object.entries(spend)) this.spend[day] = (this.spend[day] ?? 0) + microUsd;

    const waited = from ? waitingSteps(from.run).map(({ step }) => step) : [];
    for (const { service, step } of waitingSteps(run)) {
      if (!waited.includes(step)) this.pointers.push({ service, runId, step });
    }
    return run;
  }

  record({ stream, ...event }: RecordMessage): void {
    if (this.rejection) throw this.rejection;
    const sealed = seal(stream, this.tips.get(stream), [{ ...event, at: new Date(this.nowMs).toISOString() }]);
    this.tips.set(stream, sealed[0]);
    this.events.push(...sealed);
  }

  changes(): Changes {
    const changes: Changes = {
      events: this.events,
      spend: this.spend,
      runRows: [],
      endedLeases: [],
      startedLeases: [],
    };
    for (const [runId, { before, run, row }] of this.touched) {
      changes.runRows.push(row);
      const [held, leases] = [leasesOf(before?.run), leasesOf(run)];
      for (const { token } of without(held, leases)) changes.endedLeases.push({ runId, token });
      for (const { token, worker } of without(leases, held)) changes.startedLeases.push({ runId, token, worker });
    }
    return changes;
  }

  /** Puts the active set back, for a batch that is not known to be committed. */
  undo(): void {
    for (const [runId, { before }] of this.touched) this.activeRuns.put(runId, before);
    this.activeRuns.charge(this.spend, -1);
  }
}
