import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A run can have a lease for each of its open steps. */
export class LeaseSteps implements MigrationInterface {
  readonly name = 'LeaseSteps1799100000000';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE leases DROP CONSTRAINT leases_pkey, ADD PRIMARY KEY (run_id, token)');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
