import type { MigrationInterface, QueryRunner } from 'typeorm';

/** The scores themselves are events. These tables only keep replicas from paying twice, or past the day's budget. */
export class CreateScores implements MigrationInterface {
  readonly name = 'CreateScores1798700000004';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE score_claims (
        subject text PRIMARY KEY,
        graded boolean NOT NULL DEFAULT false,
        held_until timestamptz NOT NULL
      );
      CREATE TABLE scoring_spend (day date PRIMARY KEY, cost_micro_usd bigint NOT NULL);
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
