import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateLog implements MigrationInterface {
  readonly name = 'CreateLog1798675200000';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE events (
        position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
        stream text NOT NULL,
        seq integer NOT NULL CHECK (seq > 0),
        type text NOT NULL,
        at timestamptz NOT NULL,
        actor text NOT NULL,
        body text NOT NULL,
        hash text NOT NULL CHECK (hash = encode(sha256(convert_to(body, 'UTF8')), 'hex')),
        PRIMARY KEY (stream, seq)
      );
      CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN RAISE EXCEPTION 'the event log is append-only: % is refused', TG_OP; END $$;
      CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
      ALTER TABLE events ENABLE ALWAYS TRIGGER append_only;

      CREATE TABLE outbox (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        subject text NOT NULL,
        message_id text NOT NULL,
        payload text NOT NULL
      );

      CREATE TABLE artifact_chunks (
        hash text PRIMARY KEY CHECK (hash = encode(sha256(content), 'hex')),
        content bytea NOT NULL
      );
      CREATE TABLE artifacts (
        hash text PRIMARY KEY,
        size bigint NOT NULL,
        chunks text[] NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now()
      );

      CREATE TABLE leases (
        run_id text PRIMARY KEY,
        token integer NOT NULL,
        expires_at timestamptz NOT NULL,
        progress text
      );
      CREATE TABLE workers (id text PRIMARY KEY, service text NOT NULL, seen_at timestamptz NOT NULL);

      CREATE TABLE step_role (only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row), password text NOT NULL);
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Undoing this migration would delete the event log.'));
  }
}
