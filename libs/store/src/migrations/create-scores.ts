import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateScores implements MigrationInterface {
  readonly name = 'CreateScores1798700000004';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('SELECT');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
