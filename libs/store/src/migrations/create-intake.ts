import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateIntake implements MigrationInterface {
  readonly name = 'CreateIntake1798700000003';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE intake_marks (key text PRIMARY KEY, value text NOT NULL);
      CREATE TABLE intake_tasks (
        key text PRIMARY KEY,
        task text NOT NULL,
        asked integer NOT NULL DEFAULT 1,
        due_at timestamptz NOT NULL DEFAULT now(),
        held_until timestamptz NOT NULL DEFAULT '-infinity',
        failures integer NOT NULL DEFAULT 0,
        problem text
      );
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
