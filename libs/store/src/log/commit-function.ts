import { LEASE_MS } from '@andon/protocol';
import { lockCall } from '../locks';

/** `rows` is an SQL expression for a JSON array of what `rowOf` gives. */
export const upsertRuns = (columns: readonly string[], rows: string): string => `
  INSERT INTO runs SELECT * FROM json_populate_recordset(NULL::runs, ${rows})
  ON CONFLICT (id) DO UPDATE SET (${columns.join()}) = (${columns.map((column) => `excluded.${column}`).join()})`;

/** `spend` is an SQL expression for a JSON object of costs by day. */
export const addSpend = (spend: string): string => `
  INSERT INTO daily_spend SELECT key::date, value::bigint FROM json_each_text(${spend})
  ON CONFLICT (day) DO UPDATE SET cost_micro_usd = daily_spend.cost_micro_usd + excluded.cost_micro_usd`;

/**
 * One round trip commits a whole batch, and no client holds the lock while it thinks. The function gives the log's new
 * last position, or null, with nothing written, if the log no longer ends with the event that the batch was decided after.
 */
export const commitFunction = (runColumns: readonly string[]): string => `
  DROP FUNCTION IF EXISTS commit_batch;
  CREATE FUNCTION commit_batch(
    expected text, links json, bodies text, run_rows json, spend json, ended json, started json
  ) RETURNS bigint LANGUAGE plpgsql
  -- Plans are kept for the life of a connection, and must suit tables that have grown since.
  SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
  DECLARE head bigint; found_hash text;
  BEGIN
    PERFORM ${lockCall('log')};
    SELECT position, hash INTO head, found_hash FROM events ORDER BY position DESC LIMIT 1;
    IF found_hash IS DISTINCT FROM expected THEN RETURN NULL; END IF;
    IF links IS NULL THEN RETURN coalesce(head, 0); END IF;

    WITH added AS (
      INSERT INTO events (stream, seq, type, at, actor, hash, body)
      SELECT * FROM ROWS FROM (
        json_to_recordset(links) AS (stream text, seq int, type text, at timestamptz, actor text, hash text),
        unnest(string_to_array(bodies, chr(10)))
      ) RETURNING position
    ) SELECT max(position) INTO head FROM added;

    IF run_rows IS NOT NULL THEN ${upsertRuns(runColumns, 'run_rows')}; END IF;
    IF spend IS NOT NULL THEN ${addSpend('spend')}; END IF;
    IF ended IS NOT NULL THEN
      DELETE FROM leases USING json_to_recordset(ended) AS lease ("runId" text, token int)
      WHERE (run_id, leases.token) = ("runId", lease.token);
    END IF;
    IF started IS NOT NULL THEN
      INSERT INTO leases (run_id, token, worker, expires_at)
      SELECT *, clock_timestamp() + interval '${LEASE_MS} ms'
      FROM json_to_recordset(started) AS ("runId" text, token int, worker text);
    END IF;
    RETURN head;
  END $$;`;
