import type { Question } from '@andon/bus';
import { heartbeatSchema, LEASE_MS, subjects, type HeartbeatReply } from '@andon/protocol';
import { Database } from '@andon/store';
import { Controller } from '@nestjs/common';
import { Ctx, MessagePattern, Payload } from '@nestjs/microservices';

@Controller()
export class HeartbeatsController {
  constructor(private readonly database: Database) {}

  @MessagePattern<string>(subjects.heartbeats('*'))
  async beat(@Payload() message: unknown, @Ctx() { subject }: Question): Promise<HeartbeatReply> {
    const { worker, leaving, steps } = heartbeatSchema.parse(message);
    const service = subject.split('.').at(-1);
    // A worker that leaves still counts as the service's last sign of life, but not as a replica.
    await this.database.rows(
      `INSERT INTO workers VALUES ($1, $2, now() - $3 * interval '1 ms')
       ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at`,
      [worker, service, leaving ? LEASE_MS : 0],
    );
    const revoked: HeartbeatReply['revoked'] = [];
    for (const { runId, token, ...progress } of steps) {
      const renewed = await this.database.rows(
        `UPDATE leases SET expires_at = now() + $4 * interval '1 ms', progress = $5
         WHERE run_id = $1 AND token = $2 AND EXISTS (SELECT FROM runs WHERE id = $1 AND service = $3) RETURNING 1`,
        [runId, token, service, LEASE_MS, JSON.stringify(progress)],
      );
      if (renewed.length === 0) revoked.push({ runId, token });
    }
    return { revoked };
  }
}
