import { EVERY_REPLICA, type Question } from '@andon/bus';
import { heartbeatSchema, subjects, type HeartbeatReply } from '@andon/protocol';
import { LeaseRepository } from '@andon/store';
import { Controller } from '@nestjs/common';
import { Ctx, MessagePattern, Payload } from '@nestjs/microservices';
import { MessageParser } from './message-parser';

type LeaseId = HeartbeatReply['revoked'][number];

const leaseOf = ({ runId, token }: LeaseId): LeaseId => ({ runId, token });

/** Every engine hears every beat, so that one that is frozen costs no worker its lease. */
@Controller()
export class HeartbeatsController {
  constructor(
    private readonly leases: LeaseRepository,
    private readonly parser: MessageParser,
  ) {}

  @MessagePattern<string>(subjects.heartbeats('*'), EVERY_REPLICA)
  async beat(@Payload() message: unknown, @Ctx() question: Question): Promise<HeartbeatReply> {
    const heartbeat = await this.parser.parse(heartbeatSchema, message, question);
    const held = await this.leases.renew(String(question.subject.split('.').at(-1)), heartbeat);
    const isHeld = (lease: LeaseId): boolean =>
      held.some(({ runId, token }) => runId === lease.runId && token === lease.token);
    return {
      revoked: heartbeat.steps.filter((lease) => !isHeld(lease)).map(leaseOf),
      unlisted: held.filter(({ listed }) => !listed).map(leaseOf),
    };
  }
}
