import type { MigrationInterface, QueryRunner } from 'typeorm';

// PostgreSQL's JSON cannot hold NUL. Escaped backslashes go first, so that only a real escape is replaced.
const DATA = String.raw`replace(replace(body, '\\', '\u005c'), '\u0000', '\ufffd')::jsonb -> 'data'`;
/** Shared by whoever files an artifact, and held alone while chunks are deleted. */
const CHUNK_LOCK = `${0x616e64}, 700`;

const CHECKPOINTS = `
  CREATE TABLE checkpoints (
    epoch integer NOT NULL,
    first_event bigint NOT NULL,
    last_position bigint NOT NULL,
    envelope text NOT NULL,
    PRIMARY KEY (epoch, first_event)
  );
  CREATE INDEX ON checkpoints (epoch, last_position);
  CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON checkpoints
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
  ALTER TABLE checkpoints ENABLE ALWAYS TRIGGER append_only;
  CREATE INDEX events_by_ready_commit ON events (substring(body FROM '"commit":"([0-9a-f]+)"'))
    WHERE type = 'run.readied';
`;

const purges = (schema: string): string => `
  ALTER TABLE artifacts ADD COLUMN purged_at timestamptz;

  -- Gives the number of chunks that stay because another artifact holds them.
  CREATE FUNCTION purge_artifact(target text) RETURNS integer LANGUAGE plpgsql AS $$
    DECLARE own text[]; shared text[];
    BEGIN
      PERFORM pg_advisory_xact_lock(${CHUNK_LOCK});
      UPDATE artifacts SET purged_at = coalesce(purged_at, now()) WHERE hash = target RETURNING chunks INTO own;
      shared := ARRAY(
        SELECT unnest(own) INTERSECT SELECT unnest(chunks) FROM artifacts WHERE purged_at IS NULL AND chunks && own);
      DELETE FROM artifact_chunks WHERE hash = ANY (own) AND hash <> ALL (shared);
      RETURN cardinality(shared);
    END $$;
  REVOKE ALL ON FUNCTION purge_artifact FROM PUBLIC;

  -- Gives the time of the purge if this content was purged, and then takes its chunks out again.
  -- It runs as the owner, because step services may not delete.
  CREATE FUNCTION file_artifact(target text, bytes bigint, parts text[]) RETURNS timestamptz LANGUAGE plpgsql
    SECURITY DEFINER SET search_path = ${schema}, pg_temp AS $$
    BEGIN
      IF NOT has_table_privilege(session_user, 'artifacts', 'INSERT') THEN
        RAISE EXCEPTION 'permission denied for table artifacts';
      END IF;
      IF EXISTS (SELECT FROM artifacts WHERE hash = target AND purged_at IS NOT NULL) THEN
        PERFORM purge_artifact(target);
      ELSE
        PERFORM pg_advisory_xact_lock_shared(${CHUNK_LOCK});
        INSERT INTO artifacts VALUES (target, bytes, parts) ON CONFLICT DO NOTHING;
        IF FOUND AND EXISTS (
          SELECT FROM unnest(parts) AS part WHERE NOT EXISTS (SELECT FROM artifact_chunks WHERE hash = part)
        ) THEN
          RAISE EXCEPTION 'a purge took a part of this content while it was being stored: store it again';
        END IF;
      END IF;
      RETURN (SELECT purged_at FROM artifacts WHERE hash = target);
    END $$;
`;

// They read the log alone: a view on a read model would keep the engine from dropping it.
const VIEWS = `
  CREATE VIEW audit_events AS
    SELECT position, stream, CASE WHEN starts_with(stream, 'run-') THEN stream END AS run_id,
      seq, type, at, actor, ${DATA} AS data, hash
    FROM events;

  CREATE VIEW audit_runs AS
    SELECT run_id, at AS requested_at, actor AS requested_by, data ->> 'project' AS project, data ->> 'ref' AS ref,
      data #>> '{source,location}' AS repository, data #>> '{workflow,name}' AS workflow, data ->> 'ticket' AS ticket,
      (SELECT data #>> '{source,baseCommit}' FROM audit_events
        WHERE stream = request.stream AND type IN ('run.requested', 'base.merged') ORDER BY seq DESC LIMIT 1) AS base_commit,
      (SELECT data ->> 'commit' FROM audit_events
        WHERE stream = request.stream AND type = 'run.readied' ORDER BY seq DESC LIMIT 1) AS ready_commit,
      (SELECT type FROM events
        WHERE stream = request.stream AND starts_with(type, 'run.') ORDER BY seq DESC LIMIT 1) AS last_run_event
    FROM audit_events AS request WHERE type = 'run.requested';

  CREATE VIEW audit_steps AS
    SELECT asked.run_id, (asked.data -> 'step')::integer AS step, asked.data ->> 'node' AS node,
      (asked.data -> 'attempt')::integer AS attempt, asked.data ->> 'service' AS service,
      CASE asked.type WHEN 'step.skipped' THEN 'skipped' ELSE ended.data ->> 'outcome' END AS outcome,
      coalesce(ended.data ->> 'commit', ended.data #>> '{change,commit}', asked.data ->> 'commit') AS commit,
      ended.data ->> 'model' AS model, ended.data -> 'checks' AS checks, asked.at AS requested_at, ended.at AS ended_at
    FROM audit_events AS asked
    LEFT JOIN audit_events AS ended
      ON ended.stream = asked.stream AND ended.type = 'step.finished' AND ended.data -> 'step' = asked.data -> 'step'
    WHERE asked.type IN ('step.requested', 'step.skipped');

  CREATE VIEW audit_guards AS
    SELECT run_id, seq, at, data ->> 'guard' AS guard, type = 'guard.refused' AS refused,
      data -> 'examined' AS examined, data #>> '{refusal,message}' AS message
    FROM audit_events WHERE type IN ('guard.passed', 'guard.refused');

  CREATE VIEW audit_purges AS
    SELECT at, actor, data ->> 'artifact' AS artifact, data ->> 'reason' AS reason
    FROM audit_events WHERE stream = 'purges' AND type = 'artifact.purged';
`;

export class CreateAudit implements MigrationInterface {
  readonly name = 'CreateAudit1798700000002';

  async up(runner: QueryRunner): Promise<void> {
    const [{ schema }] = (await runner.query('SELECT quote_ident(current_schema()) AS schema')) as [{ schema: string }];
    await runner.query(CHECKPOINTS + purges(schema) + VIEWS);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Undoing this migration would delete the checkpoints. Restore a backup instead.'));
  }
}
