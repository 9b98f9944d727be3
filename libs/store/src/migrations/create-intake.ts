import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateIntake implements MigrationInterface {
  readonly name = 'CreateIntake1798700000003';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('SELECT');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
