import type { MigrationInterface, QueryRunner } from 'typeorm';

/** The log becomes its own outbox, and leases name their workers. */
export class ShareLog implements MigrationInterface {
  readonly name = 'ShareLog1798700000010';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE relay (only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row), position bigint NOT NULL);
      INSERT INTO relay (position) SELECT coalesce(
        (SELECT min(position) - 1 FROM outbox JOIN events ON stream = split_part(message_id, ':', 1)
           AND seq::text = split_part(message_id, ':', 2) WHERE starts_with(subject, 'andon.events.')),
        (SELECT max(position) FROM events),
        0
      );
      DROP TABLE outbox;

      ALTER TABLE leases ADD worker text;
      ALTER TABLE workers ADD beat bigint;
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
