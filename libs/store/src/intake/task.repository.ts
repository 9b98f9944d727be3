import { In, IsNull, Not, Raw } from 'typeorm';
import { inMs, Repository } from '../repository';
import { TaskEntity } from './task.entity';

/** Its other fields are known to whoever performs its kind. */
export interface Task {
  kind: string;
  project?: string | null;
}

export interface LeasedTask {
  key: string;
  task: Task;
  asked: number;
  failures: number;
}

/** A worker renews its lease while it works, so the tasks of a replica that died are free again this soon. */
export const TASK_LEASE_MS = 15_000;

const keyOf = (task: Task): string => JSON.stringify(Object.entries(task).sort());

/** Intake's queue. Adding a task twice makes one, and one replica at a time works on it. */
export class TaskRepository extends Repository {
  private readonly rows = this.manager.getRepository(TaskEntity);

  /** For news. A task that is being worked on runs once more, and one that is backing off keeps waiting. */
  async add<Own extends Task>(task: Own): Promise<void> {
    // The builder cannot count up on a conflict.
    await this.rows.query(
      'INSERT INTO intake_tasks (key, task) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET asked = intake_tasks.asked + 1',
      [keyOf(task), JSON.stringify(task)],
    );
  }

  /** For what is simply still due. */
  async ensure<Own extends Task>(task: Own, key = keyOf(task)): Promise<void> {
    const row = { key, task: JSON.stringify(task) };
    await this.rows.createQueryBuilder().insert().values(row).orIgnore().updateEntity(false).execute();
  }

  /** One statement, so that no two replicas take the same task. */
  async lease(most: number): Promise<LeasedTask[]> {
    const rows = await this.rows.query<(Omit<LeasedTask, 'task'> & { task: string })[]>(
      `WITH due AS MATERIALIZED (
         SELECT key FROM intake_tasks WHERE due_at <= now() AND held_until < now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED),
       leased AS (UPDATE intake_tasks SET held_until = now() + $2 * interval '1 ms' FROM due WHERE intake_tasks.key = due.key
         RETURNING due.key, task, asked, failures)
       SELECT * FROM leased`,
      [most, TASK_LEASE_MS],
    );
    return rows.map((row) => ({ ...row, task: JSON.parse(row.task) as Task }));
  }

  async renew(keys: string[]): Promise<void> {
    const isLeased = Raw((column) => `${column} > now()`);
    await this.rows.update({ key: In(keys), heldUntil: isLeased }, { heldUntil: inMs(TASK_LEASE_MS) });
  }

  async finish({ key, asked }: LeasedTask): Promise<void> {
    if (!(await this.rows.delete({ key, asked })).affected) await this.postpone(key, 0);
  }

  async postpone(key: string, waitMs: number, problem?: string): Promise<void> {
    await this.rows.update(key, {
      heldUntil: () => "'-infinity'",
      dueAt: inMs(waitMs),
      problem: problem?.replaceAll('\0', '') ?? null,
      failures: problem === undefined ? 0 : () => 'failures + 1',
    });
  }

  async retryFailedNow(): Promise<void> {
    await this.rows.update({ problem: Not(IsNull()) }, { dueAt: inMs(0) });
  }

  problems(): Promise<{ project: string | null; problem: string }[]> {
    const distinct = this.rows
      .createQueryBuilder()
      .select(["task::json ->> 'project' AS project", 'problem'])
      .distinct();
    return distinct.where('problem IS NOT NULL').limit(100).getRawMany();
  }
}
