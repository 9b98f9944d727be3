import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateAccess implements MigrationInterface {
  readonly name = 'CreateAccess1798700000001';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('SELECT');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
