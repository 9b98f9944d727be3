import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateAudit implements MigrationInterface {
  readonly name = 'CreateAudit1798700000002';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('SELECT');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
