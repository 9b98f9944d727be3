import { randomBytes } from 'node:crypto';
import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateAccess implements MigrationInterface {
  readonly name = 'CreateAccess1798700000001';

  async up(runner: QueryRunner): Promise<void> {
    // Tokens, sessions and links are kept as SHA-256 digests, so that a copy of the database signs nobody in.
    await runner.query(`
      CREATE TABLE api_tokens (
        name text PRIMARY KEY,
        digest text NOT NULL UNIQUE,
        role text NOT NULL,
        revoked boolean NOT NULL DEFAULT false,
        created_by text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        expires_at timestamptz NOT NULL,
        last_used_at timestamptz
      );
      CREATE TABLE sessions (
        digest text PRIMARY KEY,
        actor text NOT NULL,
        name text NOT NULL,
        role text NOT NULL,
        grantor text NOT NULL,
        expires_at timestamptz NOT NULL
      );
      CREATE TABLE sign_in_links (LIKE sessions INCLUDING ALL, next text NOT NULL);

      CREATE TABLE installation (
        only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
        id text NOT NULL,
        evidence_key text NOT NULL
      );

      CREATE TABLE credentials (
        name text PRIMARY KEY,
        sealed bytea NOT NULL,
        updated_by text NOT NULL,
        updated_at timestamptz NOT NULL DEFAULT now()
      );
    `);
    const generated = [4, 32].map((bytes) => randomBytes(bytes).toString('hex'));
    await runner.query('INSERT INTO installation (id, evidence_key) VALUES ($1, $2)', generated);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore a backup instead.'));
  }
}
