import { LEASE_MS, type EventView } from '@andon/protocol';
import { byStream, RejectedChangesError, viewOf } from '@andon/store';
import type {
  Changes,
  EventRow,
  Head,
  LogAccess,
  LogStore,
  OpenStepRow,
  Overview,
  StepDeadlines,
  RunRow,
  SpendByDay,
} from '@andon/store';
import type { Process, World } from './world';

const LOCK_MS = 3000;

/** A transaction that holds the log's lock. */
type Session = { untilMs: number; changes?: Changes };

const leaseKey = ({ runId, token }: { runId: string; token?: number }): string => `${runId} ${token}`;

/** PostgreSQL's tables, with the keys that they have there. */
export class MemoryDatabase {
  readonly rows: EventRow[] = [];
  readonly streams = new Map<string, EventRow[]>();
  readonly runs = new Map<string, RunRow>();
  readonly leases = new Map<string, Changes['startedLeases'][number] & { endMs: number }>();
  readonly spend: SpendByDay = {};
  readonly seenAtMs = new Map<unknown, number>();
  downUntilMs = 0;
  lock: Session = { untilMs: 0 };

  constructor(readonly world: World) {}

  get head(): Head {
    return { position: this.rows.length, hash: this.rows.at(-1)?.hash ?? null };
  }

  get active(): [id: string, row: RunRow][] {
    return [...this.runs].filter(([, row]) => row.active);
  }

  openStepsOf(runId: string): OpenStepRow[] {
    return this.runs.get(runId)?.open_steps as OpenStepRow[];
  }

  write({ events, runRows, spend, endedLeases, startedLeases }: Changes): void {
    for (const { stream, body, hash } of events) {
      const row = { position: this.rows.length + 1, body, hash };
      this.rows.push(row);
      if (!this.streams.get(stream)?.push(row)) this.streams.set(stream, [row]);
    }
    for (const row of runRows) this.runs.set(row.id as string, row);
    for (const [day, microUsd] of Object.entries(spend)) this.spend[day] = (this.spend[day] ?? 0) + microUsd;
    for (const lease of endedLeases) this.leases.delete(leaseKey(lease));
    for (const lease of startedLeases)
      this.leases.set(leaseKey(lease), { ...lease, endMs: this.world.nowMs + LEASE_MS });
  }

  /** What the sweep's query gives. */
  deadlines(): StepDeadlines[] {
    const { nowMs } = this.world;
    return this.active.flatMap(([id, row]) =>
      this.openStepsOf(id).map(({ step, service, token, waiting_since }) => ({
        id,
        step,
        service,
        token: token ?? null,
        progress: null,
        paused: Boolean(row.paused_until),
        pauseOver: Date.parse(row.paused_until as string) <= nowMs,
        leaseOver: (this.leases.get(leaseKey({ runId: id, token }))?.endMs ?? 0) < nowMs,
        unreachableMs: row.patience_ms as number,
        waitedMs: nowMs - Date.parse(waiting_since),
        silentMs: this.seenAtMs.has(service) ? nowMs - Number(this.seenAtMs.get(service)) : null,
      })),
    );
  }
}

/** One engine's `LogStore`. Any call can fail before it takes effect, or after. */
export function storeOf(
  database: MemoryDatabase,
  engine: Process,
  faultOdds: number,
): LogStore & { deadlines: () => Promise<StepDeadlines[]> } {
  const { world } = database;

  async function call<T>(query: () => T, session?: Session, needsLock = false): Promise<T> {
    await engine.wait(world.between(0, 3));
    while (needsLock && database.lock.untilMs > world.nowMs) await engine.wait(20);
    const ended = session && session.untilMs <= world.nowMs && world.count('lock taken from a frozen engine');
    if (ended || database.downUntilMs > world.nowMs) throw new Error('The connection ended.');
    if (session) session.untilMs = world.nowMs + LOCK_MS;
    const result = query();
    await engine.wait(world.between(0, 3));
    if (world.injects('answer of the database lost', faultOdds)) throw new Error('The connection ended.');
    return result;
  }

  function commit(after: Head, changes: Changes, session?: Session): Head | undefined {
    if (database.head.hash !== after.hash) return void world.count('commit met another engine');
    if (changes.runRows.some(({ project }) => String(project).includes('\0'))) {
      world.count('batch rejected');
      throw new RejectedChangesError('Text cannot hold NUL.');
    }
    if (session) session.changes = changes;
    else database.write(changes);
    return { position: after.position + changes.events.length, hash: changes.events.at(-1)?.hash ?? after.hash };
  }

  const upTo = (name: string, last: number): EventView[] =>
    (database.streams.get(name) ?? []).filter(({ position }) => position <= last).map(viewOf);
  const overview = (): Overview => ({
    head: database.head,
    activeRunIds: database.active.map(([id]) => id),
    spend: { ...database.spend },
  });
  const accessOf = (session?: Session): LogAccess => ({
    overview: () => call(overview, session),
    from: (position, limit) => call(() => database.rows.slice(Math.max(0, position - 1)).slice(0, limit), session),
    streams: (names, last) => call(() => byStream([...new Set(names)].flatMap((name) => upTo(name, last))), session),
    tipOf: (name) => call(() => upTo(name, Infinity).at(-1), session),
    commit: (after, changes) => call(() => commit(after, changes, session), session, !session),
  });

  async function locked<T>(work: (log: LogAccess) => Promise<T>): Promise<T> {
    const session: Session = { untilMs: 0 };
    try {
      await call(() => (database.lock = Object.assign(session, { untilMs: world.nowMs + LOCK_MS })), undefined, true);
      const result = await work(accessOf(session));
      await call(() => session.changes && database.write(session.changes), session);
      return result;
    } finally {
      session.untilMs = 0;
    }
  }

  return { ...accessOf(), locked, deadlines: () => call(() => database.deadlines()) };
}
