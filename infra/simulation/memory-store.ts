import { LEASE_MS } from '@andon/protocol';
import { RejectedChangesError, viewOf } from '@andon/store';

const LOCK_MS = 3000;

/** PostgreSQL's tables, with the keys that they have there. */
export class MemoryDatabase {
  rows = [];
  streams = new Map();
  runs = new Map();
  leases = new Map();
  spend = {};
  seenAtMs = new Map();
  downUntilMs = 0;
  lock = { untilMs: 0 };

  constructor(world) {
    this.world = world;
  }

  get head() {
    return { position: this.rows.length, hash: this.rows.at(-1)?.hash ?? null };
  }

  write({ events, runRows, spend, endedLeases, startedLeases }) {
    for (const { stream, body, hash } of events) {
      const row = { position: this.rows.length + 1, body, hash };
      this.rows.push(row);
      if (!this.streams.get(stream)?.push(row)) this.streams.set(stream, [row]);
    }
    for (const row of runRows) this.runs.set(row.id, row);
    for (const [day, microUsd] of Object.entries(spend)) this.spend[day] = (this.spend[day] ?? 0) + microUsd;
    for (const runId of endedLeases) this.leases.delete(runId);
    for (const lease of startedLeases) this.leases.set(lease.runId, { ...lease, endMs: this.world.nowMs + LEASE_MS });
  }

  /** What the sweep's query gives. */
  deadlines() {
    const { nowMs } = this.world;
    const active = [...this.runs.values()].filter((row) => row.active);
    return active.map(({ id, step, service, token = null, paused_until: pausedUntil, ...row }) => ({
      id,
      step,
      service,
      token,
      progress: this.leases.get(id)?.progress ?? null,
      paused: Boolean(pausedUntil),
      pauseOver: Date.parse(pausedUntil) <= nowMs,
      leaseOver: !(this.leases.get(id)?.endMs >= nowMs),
      unreachableMs: row.patience_ms,
      waitedMs: nowMs - Date.parse(row.waiting_since),
      silentMs: this.seenAtMs.has(service) ? nowMs - this.seenAtMs.get(service) : null,
    }));
  }
}

/** One engine's `LogStore`. Any call can fail before it takes effect, or after. */
export function storeOf(database, engine, faultOdds) {
  const { world } = database;

  async function call(query, { session, needsLock } = {}) {
    await engine.wait(world.between(0, 3));
    while (needsLock && database.lock.untilMs > world.nowMs) await engine.wait(20);
    const ended = session && session.untilMs <= world.nowMs && world.note('lock taken from a frozen engine');
    if (ended || database.downUntilMs > world.nowMs) throw new Error('The connection ended.');
    if (session) session.untilMs = world.nowMs + LOCK_MS;
    const result = query();
    await engine.wait(world.between(0, 3));
    if (world.strikes('answer of the database lost', faultOdds)) throw new Error('The connection ended.');
    return result;
  }

  function commit(after, changes, session) {
    if (database.head.hash !== after.hash) return void world.note('commit met another engine');
    if (changes.runRows.some(({ project }) => project?.includes('\0'))) {
      world.note('batch rejected');
      throw new RejectedChangesError('Text cannot hold NUL.');
    }
    if (session) session.changes = changes;
    else database.write(changes);
    return { position: after.position + changes.events.length, hash: changes.events.at(-1)?.hash ?? after.hash };
  }

  const upTo = (name, last) =>
    (database.streams.get(name) ?? []).filter(({ position }) => position <= last).map(viewOf);
  const overview = () => ({
    head: database.head,
    activeRunIds: [...database.runs.values()].filter(({ active }) => active).map(({ id }) => id),
    spend: { ...database.spend },
  });
  const accessOf = (session) => ({
    overview: () => call(overview, { session }),
    from: (position, limit) => call(() => database.rows.slice(Math.max(0, position - 1)).slice(0, limit), { session }),
    streams: (names, last) =>
      call(() => new Map(names.map((name) => [name, upTo(name, last)]).filter(([, [first]]) => first)), { session }),
    tipOf: (name) => call(() => upTo(name, Infinity).at(-1), { session }),
    commit: (after, changes) => call(() => commit(after, changes, session), { session, needsLock: !session }),
  });

  async function locked(work) {
    const session = {};
    const take = () => (database.lock = Object.assign(session, { untilMs: world.nowMs + LOCK_MS }));
    try {
      await call(take, { needsLock: true });
      const result = await work(accessOf(session));
      await call(() => session.changes && database.write(session.changes), { session });
      return result;
    } finally {
      session.untilMs = 0;
    }
  }

  return { ...accessOf(), locked, deadlines: () => call(() => database.deadlines()) };
}
