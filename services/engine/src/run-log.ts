import { RejectedChangesError, type Head, type LogAccess, type LogStore, type Unreadable } from '@andon/store';
import { Batch, type Pointer } from './batch';
import { Follower } from './follower';
import type { Operation, Pending } from './operations';
import { IdleSlots, type Clock } from './idle-slots';

const MAX_BATCH_SIZE = 200;

/** What the log's writer needs besides the store. The simulation gives it a clock and a bus of its own. */
export interface RunLogIo extends Clock {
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
 * The sole writer of the log. Operations that arrive during one commit share the next. A batch is decided from memory, and
 * commits only if the log still ends where this engine last saw it end, so any number of engines decide as one would.
 */
export class RunLog {
  readonly idleSlots: IdleSlots;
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
    private readonly io: RunLogIo,
  ) {
    this.follower = new Follower(io.unreadable);
    this.idleSlots = new IdleSlots(io);
  }

  /** Resolves once what the operation decided is committed. After a fault of the store, it may be committed or not. */
  submit<Reply>(operation: Operation<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.pending.push({ operation, resolve, reject });
      if (!this.writing) void this.write();
    });
  }

  private async write(): Promise<void> {
    this.writing = true;
    do {
      await this.io.nextTurn();
      await this.settle([...this.pending.splice(0, MAX_BATCH_SIZE), this.idleSlots.lastOperation()]);
    } while (this.pending.length > 0);
    this.writing = false;
  }

  private async settle(operations: Pending[], rejection?: Error): Promise<void> {
    const attempt: Attempt = { answers: [] };
    try {
      await this.commit(operations, attempt, rejection);
    } catch (error) {
      attempt.batch?.undo();
      if (error instanceof RejectedChangesError && !rejection) return this.isolate(operations, error);
      // Not even its failure can be stored. It must not stay at the front of a queue.
      for (const runId of error instanceof RejectedChangesError ? (attempt.batch?.touched.keys() ?? []) : []) {
        this.follower.activeRuns.put(runId, undefined);
        this.io.unreadable(runId, error);
      }
      return operations.forEach((operation) => operation.reject(error));
    }
    this.follower.head = attempt.head;
    const batch = attempt.batch as Batch;
    for (const { before, run } of batch.touched.values()) batch.activeRuns.noteTurns(before?.run, run);
    if (!this.alone) this.io.announce(batch.pointers);
    this.io.committed(batch);
    for (const answer of attempt.answers) answer();
  }

  /** One operation spoilt the batch, so each gets a commit of its own. */
  private async isolate(operations: Pending[], error: Error): Promise<void> {
    if (operations.length === 1) return this.settle(operations, error);
    for (const operation of operations) await this.settle([operation]);
  }

  private async commit(operations: Pending[], attempt: Attempt, rejection?: Error): Promise<void> {
    if (!this.follower.head) await this.follower.catchUp(this.store);
    if (!this.contended && (await this.attempt(this.store, operations, attempt, rejection))) return;
    await this.store.locked(async (log) => {
      this.contended = await this.follower.catchUp(log);
      this.alone &&= !this.contended;
      if (!(await this.attempt(log, operations, attempt, rejection)))
        throw new Error('The log grew while it was locked.');
    });
  }

  private async attempt(log: LogAccess, operations: Pending[], attempt: Attempt, rejection?: Error): Promise<boolean> {
    const head = this.follower.head as Head;
    const batch = new Batch(this.follower.activeRuns, this.io.nowMs(), rejection);
    await batch.prepare(
      log,
      operations.flatMap(({ operation }) => operation.stream ?? []),
      head.position,
    );
    attempt.batch = batch;
    attempt.answers = operations.map((pending) => {
      try {
        const reply = pending.operation.apply(batch);
        return () => pending.resolve(reply);
      } catch (error) {
        return () => pending.reject(error);
      }
    });
    if (this.alone) this.io.announce(batch.pointers);
    // A batch without events is checked too: a refusal from an old active set could drop a good result.
    attempt.head = await log.commit(head, batch.changes());
    if (attempt.head) return true;
    batch.undo();
    attempt.batch = undefined;
    return false;
  }
}
