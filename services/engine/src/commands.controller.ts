import { Bus, poisonOf, type Question } from '@andon/bus';
import {
  claimSchema,
  leaseSchema,
  commandMessageSchema,
  poisonSchema,
  recordSchema,
  reservationSchema,
  resultSchema,
  subjects,
  type ClaimReply,
  type CommandReply,
  type ReservationReply,
  type ResultReply,
} from '@andon/protocol';
import { stepServiceSchema, type SpendReports, type StepService } from '@andon/run';
import { LeaseRepository } from '@andon/store';
import { Controller } from '@nestjs/common';
import { Ctx, MessagePattern, Payload } from '@nestjs/microservices';
import { z } from 'zod';
import { claim, systemCommand, record, userCommand, reserve, unreadableResult, type Execution } from './operations';
import { MessageParser } from './message-parser';
import { RunLog } from './run-log';

const compiledResultSchema = z.compile(resultSchema);
const claimOrReservationSchema = z.union([claimSchema, reservationSchema]);

/** The subject says who is speaking. A message cannot claim to be from another service. */
const senderOf = ({ subject }: Question): StepService => stepServiceSchema.parse(subject.split('.').at(-1));

const replyOf = (execution: Execution): CommandReply => ('refusal' in execution ? execution : {});

@Controller()
export class CommandsController {
  constructor(
    private readonly bus: Bus,
    private readonly leases: LeaseRepository,
    private readonly parser: MessageParser,
    private readonly runs: RunLog,
  ) {}

  @MessagePattern<string>(subjects.commands)
  async fromPerson(@Payload() message: unknown, @Ctx() question: Question): Promise<CommandReply> {
    const { runId, actor, command } = await this.parser.parse(commandMessageSchema, message, question);
    const whole = command.type === 'cancel' ? { ...command, lastReports: await this.spendOf(runId) } : command;
    return replyOf(await this.runs.submit(userCommand(runId, actor, whole)));
  }

  @MessagePattern<string>(subjects.records)
  async record(@Payload() message: unknown, @Ctx() question: Question): Promise<CommandReply> {
    await this.runs.submit(record(await this.parser.parse(recordSchema, message, question)));
    return {};
  }

  @MessagePattern<string>(subjects.claims('*'))
  async claim(@Payload() message: unknown, @Ctx() question: Question): Promise<ClaimReply | ReservationReply> {
    const asked = await this.parser.parse(claimOrReservationSchema, message, question);
    if ('request' in asked) return this.runs.submit(reserve(senderOf(question), asked));
    return this.runs.submit(claim(senderOf(question), asked.worker, Date.now(), this.bus.mostBytes));
  }

  @MessagePattern<string>(subjects.results('*'))
  async result(@Payload() message: unknown, @Ctx() question: Question): Promise<ResultReply> {
    const service = senderOf(question);
    const result = compiledResultSchema.safeParse(message);
    if (result.success) {
      const { runId, token, ending, standby: worker } = result.data;
      const ended = this.runs.submit(
        systemCommand(runId, `service:${service}`, { type: 'end', token, service, ending }),
      );
      const next = worker
        ? this.runs.idleSlots.wait({ service, worker, maxBytes: this.bus.mostBytes }, ended)
        : undefined;
      return { ...replyOf(await ended), next: await next };
    }
    const lease = await this.parser.parse(leaseSchema, message, question);
    await this.parser.recordUnreadable(question.subject, poisonOf(question.data));
    return replyOf(await this.runs.submit(unreadableResult(lease, service, await this.spendOf(lease.runId))));
  }

  @MessagePattern<string>(subjects.poison('*'))
  async poison(@Payload() message: unknown, @Ctx() question: Question): Promise<CommandReply> {
    const poison = await this.parser.parse(poisonSchema, message, question);
    await this.parser.recordUnreadable(subjects.work(senderOf(question)), poison);
    return {};
  }

  private async spendOf(runId: string): Promise<SpendReports> {
    const reports = [...(await this.leases.lastReports(runId))];
    return Object.fromEntries(reports.map(([token, progress]) => [token, progress?.spend]));
  }
}
