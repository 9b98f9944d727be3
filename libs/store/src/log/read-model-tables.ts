import { createHash } from 'node:crypto';
import { commitFunction } from './commit-function';

const RUNS_TABLE = `
  CREATE TABLE runs (
    id text PRIMARY KEY, project text, status text NOT NULL, active boolean NOT NULL, reason_code text, ticket text NOT NULL,
    repository text NOT NULL, repository_key text NOT NULL, base_commit text NOT NULL, bundles text[] NOT NULL,
    cost_micro_usd bigint NOT NULL, created_at timestamptz NOT NULL, updated_at timestamptz NOT NULL, seq integer NOT NULL,
    executor text NOT NULL, paused_until timestamptz,
    open_steps jsonb NOT NULL, patience_ms double precision,
    ref text, node text, evaluation boolean NOT NULL, ticket_key text, delivers boolean NOT NULL, reviewed_commit text,
    repair_of text, pull_repository text, pull_number integer, pull_opened_at timestamptz, pull_ending text,
    pull_ended_at timestamptz, pull_approved boolean NOT NULL, pull_changes_requested boolean NOT NULL,
    notice_due boolean NOT NULL, fault_due text
  );
  CREATE INDEX ON runs (created_at);
  CREATE INDEX ON runs (repository_key, created_at);
  CREATE INDEX ON runs (id) WHERE active;
  CREATE INDEX ON runs (status, created_at);
  CREATE INDEX ON runs (ticket_key) WHERE ticket_key IS NOT NULL;
  CREATE INDEX ON runs (pull_repository, pull_number) WHERE pull_number IS NOT NULL;
  CREATE INDEX ON runs (id) WHERE notice_due OR fault_due IS NOT NULL;
`;

export const TABLES = `
  DROP TABLE IF EXISTS runs, daily_spend;
  ${RUNS_TABLE}
  CREATE TABLE daily_spend (day date PRIMARY KEY, cost_micro_usd bigint NOT NULL);
`;

/** When a definition changes, the next engine to start rebuilds them all from the log. */
export const SHAPE = createHash('sha256').update(TABLES).update(commitFunction([])).digest('hex');
