import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';

/** `repository` is a repository's key, and `text` an artifact. */
export type Task = { project?: string } & (
  | { kind: 'poll'; repository: string }
  | { kind: 'examine'; repository: string; number: number }
  | { kind: 'notice'; runId: string }
  | { kind: 'fault'; fault: string }
  | { kind: 'schedule'; project: string; name: string }
  | { kind: 'slack'; channel: string; id: string; thread?: string; user: string; text: string; isAddressed: boolean }
);

export interface Held {
  key: string;
  task: Task;
  asked: number;
  failures: number;
}

/** A holder renews it while it works, so the tasks of a replica that died are free again this soon. */
export const HOLD_MS = 15_000;

function keyOf(task: Task): string {
  return JSON.stringify(task.kind === 'slack' ? [task.kind, task.channel, task.id] : Object.entries(task).sort());
}

/** Intake's queue, in PostgreSQL. Asking twice makes one task, and one replica at a time works on it. */
@Injectable()
export class Tasks {
  constructor(private readonly database: Database) {}

  /** For news. A task that is being worked on runs once more, and one that is backing off keeps waiting. */
  async ask(task: Task): Promise<void> {
    await this.database.rows(
      `INSERT INTO intake_tasks (key, task) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET asked = intake_tasks.asked + 1`,
      [keyOf(task), JSON.stringify(task)],
    );
  }

  /** For what is simply still due. */
  async ensure(task: Task): Promise<void> {
    await this.database.rows('INSERT INTO intake_tasks (key, task) VALUES ($1, $2) ON CONFLICT DO NOTHING', [
      keyOf(task),
      JSON.stringify(task),
    ]);
  }

  async take(most: number): Promise<Held[]> {
    const rows = await this.database.rows<Omit<Held, 'task'> & { task: string }>(
      `WITH due AS MATERIALIZED (
         SELECT key FROM intake_tasks WHERE due_at <= now() AND held_until < now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED)
       UPDATE intake_tasks SET held_until = now() + $2 * interval '1 ms' FROM due WHERE intake_tasks.key = due.key
       RETURNING due.key, task, asked, failures`,
      [most, HOLD_MS],
    );
    return rows.map((row) => ({ ...row, task: JSON.parse(row.task) as Task }));
  }

  async renew(keys: readonly string[]): Promise<void> {
    await this.database.rows(
      `UPDATE intake_tasks SET held_until = now() + $2 * interval '1 ms' WHERE key = ANY($1) AND held_until > now()`,
      [keys, HOLD_MS],
    );
  }

  async finish({ key, asked }: Held): Promise<void> {
    const ended = await this.database.rows('DELETE FROM intake_tasks WHERE key = $1 AND asked = $2 RETURNING 1', [
      key,
      asked,
    ]);
    if (ended.length === 0) await this.postpone(key, 0);
  }

  async postpone(key: string, waitMs: number, problem?: string): Promise<void> {
    await this.database.rows(
      `UPDATE intake_tasks SET held_until = '-infinity', due_at = now() + $2 * interval '1 ms', problem = $3,
         failures = CASE WHEN $3::text IS NULL THEN 0 ELSE failures + 1 END WHERE key = $1`,
      [key, waitMs, problem?.replaceAll('\0', '') ?? null],
    );
  }

  /** After a start, settings and credentials may be new, so nothing keeps waiting on the old ones. */
  async hurry(): Promise<void> {
    await this.database.rows('UPDATE intake_tasks SET due_at = now() WHERE problem IS NOT NULL');
  }

  problems(): Promise<{ project: string | null; problem: string }[]> {
    return this.database.rows(
      `SELECT DISTINCT task::json ->> 'project' AS project, problem FROM intake_tasks WHERE problem IS NOT NULL LIMIT 100`,
    );
  }
}
