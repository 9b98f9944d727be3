import { LEASE_MS, type RecordMessage } from '@andon/protocol';
import { decide, evolve, openStep, type Command, type Refusal, type Run, type RunEvent } from '@andon/run';
import { append, Database, foldStream, lastEventOf, project, readStream, type Sql } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { Outbox } from './outbox';

export const ENGINE = 'engine';

/** Builds the command inside the transaction, so that what it reads cannot change before the append. */
export type CommandSource = (sql: Sql, run: Run | undefined, nowMs: number) => Command | Promise<Command>;

export type Execution = { run: Run } | { refusal: Refusal };

/** The sole writer of the log. Events, read models, lease and outbox change in one commit or not at all. */
@Injectable()
export class RunLog {
  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  async execute(runId: string, actor: string, commandOf: CommandSource): Promise<Execution> {
    const execution = await this.database.exclusively('log', async (sql): Promise<Execution> => {
      const stored = await readStream(sql, runId);
      const before = foldStream(stored);
      const nowMs = Date.now();
      const decision = decide(before, await commandOf(sql, before, nowMs), nowMs);
      if ('refusal' in decision) return decision;

      const run = decision.events.reduce<Run | undefined>(evolve, before) as Run;
      if (decision.events.length === 0) return { run };
      const events = decision.events.map((event) => ({ ...event, actor: isOwnDoing(event) ? actor : ENGINE }));
      const appended = await append(sql, { stream: runId, after: stored.at(-1), events });
      await project(sql, run, events);
      await moveLease(sql, before, run);
      await this.outbox.add(sql, run, appended);
      return { run };
    });
    this.outbox.flush();
    return execution;
  }

  async record({ stream, ...event }: RecordMessage): Promise<void> {
    await this.database.exclusively('log', async (sql) => {
      const events = [{ ...event, at: new Date().toISOString() }];
      await this.outbox.add(
        sql,
        undefined,
        await append(sql, { stream, after: await lastEventOf(sql, stream), events }),
      );
    });
    this.outbox.flush();
  }
}

const OWN_DOINGS =
  /^(step\.(started|finished|released)|run\.(requested|answered|amended|retried|cancelled)|paths\.exempted)$/;

/** What the sender did, as against what the engine decided because of it. */
function isOwnDoing(event: RunEvent): boolean {
  if (event.type === 'guard.passed' || event.type === 'guard.refused') return !event.data.guard.endsWith('_budget');
  return OWN_DOINGS.test(event.type);
}

async function moveLease(sql: Sql, before: Run | undefined, run: Run): Promise<void> {
  if (before && openStep(before)?.lease) await sql.rows('DELETE FROM leases WHERE run_id = $1', [run.id]);
  const lease = openStep(run)?.lease;
  if (!lease) return;
  await sql.rows(`INSERT INTO leases VALUES ($1, $2, clock_timestamp() + $3 * interval '1 ms')`, [
    run.id,
    lease.token,
    LEASE_MS,
  ]);
}
