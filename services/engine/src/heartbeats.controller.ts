import { EVERY_REPLICA, type Question } from '@andon/bus';
import { heartbeatSchema, LEASE_MS, subjects, type HeartbeatReply } from '@andon/protocol';
import { Database } from '@andon/store';
import { Controller } from '@nestjs/common';
import { Ctx, MessagePattern, Payload } from '@nestjs/microservices';
import { Poisons } from './poisons';

// A worker that leaves still counts as the service's last sign of life, but not as a replica. A lease that a commit
// has locked is about to end, and waiting for it could deadlock.
const BEAT = `
  WITH seen AS (
    INSERT INTO workers (id, service, seen_at, beat) VALUES ($1, $2, now() - $3 * interval '1 ms', $4)
    ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, beat = excluded.beat
    WHERE workers.service = $2 AND coalesce(workers.beat < excluded.beat, true) RETURNING 1
  ), listed AS (
    SELECT listed.* FROM unnest($5::text[], $6::bigint[], $7::text[]) AS listed (run_id, token, progress)
  ), held AS (
    SELECT run_id, leases.token, listed.progress FROM leases
    JOIN runs ON runs.id = run_id AND runs.service = $2 LEFT JOIN listed USING (run_id)
    WHERE listed.token = leases.token OR leases.worker = $1 AND listed.token IS NULL
  ), renewed AS (
    UPDATE leases SET expires_at = now() + interval '${LEASE_MS} ms', progress = held.progress FROM held
    WHERE (leases.run_id, leases.token) = (held.run_id, held.token) AND EXISTS (SELECT FROM seen) AND leases.run_id IN (
      SELECT run_id FROM leases WHERE run_id IN (SELECT run_id FROM held WHERE progress IS NOT NULL) FOR UPDATE SKIP LOCKED
    )
  )
  SELECT run_id AS "runId", token, progress IS NOT NULL AS listed FROM held`;

/** Every engine hears every beat, so that one that is frozen costs no worker its lease. */
@Controller()
export class HeartbeatsController {
  constructor(
    private readonly database: Database,
    private readonly poisons: Poisons,
  ) {}

  @MessagePattern<string>(subjects.heartbeats('*'), EVERY_REPLICA)
  async beat(@Payload() message: unknown, @Ctx() question: Question): Promise<HeartbeatReply> {
    const { worker, beat, leaving, steps } = await this.poisons.read(heartbeatSchema, message, question);
    const held = await this.database.rows<{ runId: string; token: number; listed: boolean }>(BEAT, [
      worker,
      question.subject.split('.').at(-1),
      leaving ? LEASE_MS : 0,
      beat,
      steps.map(({ runId }) => runId),
      steps.map(({ token }) => token),
      steps.map(({ activity, spend }) => JSON.stringify({ activity, spend })),
    ]);
    const tokens = new Map(held.map(({ runId, token }) => [runId, token]));
    const leaseOf = ({ runId, token }: HeartbeatReply['revoked'][number]): HeartbeatReply['revoked'][number] => ({
      runId,
      token,
    });
    return {
      revoked: steps.filter(({ runId, token }) => tokens.get(runId) !== token).map(leaseOf),
      unlisted: held.filter(({ listed }) => !listed).map(leaseOf),
    };
  }
}
