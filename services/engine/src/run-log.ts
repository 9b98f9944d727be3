import { RejectedChangesError, type Head, type LogAccess, type LogStore, type Unreadable } from '@andon/store';
import { Batch, type Pointer } from './batch';
import { Follower } from './follower';
import type { Order, Pending } from './orders';
import { Standby, type Clock } from './standby';

const MOST_ORDERS = 200;

/** What the log's writer needs besides the store. The simulation gives it a clock and a bus of its own. */
export interface Surroundings extends Clock {
  /** Resolves once the messages that have arrived together have all been handed in. */
  nextTurn(): Promise<unknown>;
  /** A pointer is only a hint, so one may be sent for a step that is never committed. */
  announce(pointers: readonly Pointer[]): void;
  committed(batch: Batch): void;
  unreadable: Unreadable;
}

interface Attempt {
  batch?: Batch;
  head?: Head;
  answers: (() => void)[];
}

/**
 * The sole writer of the log. Orders that arrive during one commit share the next. A batch is decided from memory, and
 * commits only if the log still ends where this engine last saw it end, so any number of engines decide as one would.
 */
export class RunLog {
  readonly standby: Standby;
  private readonly follower: Follower;
  private readonly pending: Pending[] = [];
  private writing = false;
  /** While others write too, deciding first would mostly be in vain. */
  private contended = false;
  /**
   * Until another engine is seen to write, pointers travel while their batch is flushed: a claim can only queue behind
   * it. Another engine could answer that claim too early, and the step would wait for the sweep.
   */
  private alone = true;

  constructor(
    private readonly store: LogStore,
    private readonly surroundings: Surroundings,
  ) {
    this.follower = new Follower(surroundings.unreadable);
    this.standby = new Standby(surroundings);
  }

  /** Resolves once what the order decided is committed. After a fault of the store, it may be committed or not. */
  submit<Reply>(order: Order<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.pending.push({ order, resolve, reject });
      if (!this.writing) void this.write();
    });
  }

  private async write(): Promise<void> {
    this.writing = true;
    do {
      await this.surroundings.nextTurn();
      await this.settle([...this.pending.splice(0, MOST_ORDERS), this.standby.lastOrder()]);
    } while (this.pending.length > 0);
    this.writing = false;
  }

  private async settle(orders: Pending[], rejection?: Error): Promise<void> {
    const attempt: Attempt = { answers: [] };
    try {
      await this.commit(orders, attempt, rejection);
    } catch (error) {
      attempt.batch?.undo();
      if (error instanceof RejectedChangesError && !rejection) return this.isolate(orders, error);
      // Not even its failure can be stored. It must not stay at the front of a queue.
      for (const runId of error instanceof RejectedChangesError ? (attempt.batch?.touched.keys() ?? []) : []) {
        this.follower.board.put(runId, undefined);
        this.surroundings.unreadable(runId, error);
      }
      return orders.forEach((order) => order.reject(error));
    }
    this.follower.head = attempt.head;
    const batch = attempt.batch as Batch;
    for (const { before, run } of batch.touched.values()) batch.board.noteTurns(before?.run, run);
    if (!this.alone) this.surroundings.announce(batch.pointers);
    this.surroundings.committed(batch);
    for (const answer of attempt.answers) answer();
  }

  /** One order spoilt the batch, so each gets a commit of its own. */
  private async isolate(orders: Pending[], error: Error): Promise<void> {
    if (orders.length === 1) return this.settle(orders, error);
    for (const order of orders) await this.settle([order]);
  }

  private async commit(orders: Pending[], attempt: Attempt, rejection?: Error): Promise<void> {
    if (!this.follower.head) await this.follower.catchUp(this.store);
    if (!this.contended && (await this.attempt(this.store, orders, attempt, rejection))) return;
    await this.store.locked(async (log) => {
      this.contended = await this.follower.catchUp(log);
      this.alone &&= !this.contended;
      if (!(await this.attempt(log, orders, attempt, rejection))) throw new Error('The log grew while it was locked.');
    });
  }

  private async attempt(log: LogAccess, orders: Pending[], attempt: Attempt, rejection?: Error): Promise<boolean> {
    const head = this.follower.head as Head;
    const batch = new Batch(this.follower.board, this.surroundings.nowMs(), rejection);
    await batch.prepare(
      log,
      orders.flatMap(({ order }) => order.stream ?? []),
      head.position,
    );
    attempt.batch = batch;
    attempt.answers = orders.map((pending) => {
      try {
        const reply = pending.order.carryOut(batch);
        return () => pending.resolve(reply);
      } catch (error) {
        return () => pending.reject(error);
      }
    });
    if (this.alone) this.surroundings.announce(batch.pointers);
    // A batch without events is checked too: a refusal from an old board could drop a good result.
    attempt.head = await log.commit(head, batch.changes());
    if (attempt.head) return true;
    batch.undo();
    attempt.batch = undefined;
    return false;
  }
}
