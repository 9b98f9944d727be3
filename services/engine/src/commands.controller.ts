import { Bus, poisonOf, type Question } from '@andon/bus';
import {
  claimSchema,
  leaseSchema,
  personCommandSchema,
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
import { stepServiceSchema, type Command, type Run, type SpendReport, type StepService } from '@andon/run';
import { Database } from '@andon/store';
import { Controller } from '@nestjs/common';
import { Ctx, MessagePattern, Payload } from '@nestjs/microservices';
import { z } from 'zod';
import { claim, move, record, request, reserve, unreadableResult, type Execution } from './orders';
import { Poisons } from './poisons';
import { RunLog } from './run-log';
import { spendIn } from './sweeper';

const compiledResultSchema = z.compile(resultSchema);
const claimOrReservationSchema = z.union([claimSchema, reservationSchema]);

/** The subject says who is speaking. A message cannot claim to be from another service. */
const senderOf = ({ subject }: Question): StepService => stepServiceSchema.parse(subject.split('.').at(-1));

const replyOf = (execution: Execution): CommandReply => ('refusal' in execution ? execution : {});

@Controller()
export class CommandsController {
  constructor(
    private readonly bus: Bus,
    private readonly database: Database,
    private readonly poisons: Poisons,
    private readonly runs: RunLog,
  ) {}

  @MessagePattern<string>(subjects.commands)
  async fromPerson(@Payload() message: unknown, @Ctx() question: Question): Promise<CommandReply> {
    const { runId, actor, command } = await this.poisons.read(personCommandSchema, message, question);
    const last = command.type === 'cancel' ? await this.lastReportOf(runId) : undefined;
    const commandOf = (run?: Run): Command =>
      command.type === 'cancel' && last?.token === run?.token ? { ...command, lastReport: last?.spend } : command;
    return replyOf(await this.runs.submit(request(runId, actor, commandOf)));
  }

  @MessagePattern<string>(subjects.records)
  async record(@Payload() message: unknown, @Ctx() question: Question): Promise<CommandReply> {
    await this.runs.submit(record(await this.poisons.read(recordSchema, message, question)));
    return {};
  }

  @MessagePattern<string>(subjects.claims('*'))
  async claim(@Payload() message: unknown, @Ctx() question: Question): Promise<ClaimReply | ReservationReply> {
    const asked = await this.poisons.read(claimOrReservationSchema, message, question);
    if ('request' in asked) return this.runs.submit(reserve(senderOf(question), asked));
    return this.runs.submit(claim(senderOf(question), asked.worker, Date.now(), this.bus.mostBytes));
  }

  @MessagePattern<string>(subjects.results('*'))
  async result(@Payload() message: unknown, @Ctx() question: Question): Promise<ResultReply> {
    const service = senderOf(question);
    const result = compiledResultSchema.safeParse(message);
    if (result.success) {
      const { runId, token, ending, standby: worker } = result.data;
      const ended = this.runs.submit(move(runId, `service:${service}`, { type: 'end', token, service, ending }));
      const next = worker
        ? this.runs.standby.wait({ service, worker, mostBytes: this.bus.mostBytes }, ended)
        : undefined;
      return { ...replyOf(await ended), next: await next };
    }
    const lease = await this.poisons.read(leaseSchema, message, question);
    await this.poisons.record(question.subject, poisonOf(question.data));
    const last = await this.lastReportOf(lease.runId);
    return replyOf(await this.runs.submit(unreadableResult(lease, service, last?.spend)));
  }

  @MessagePattern<string>(subjects.poison('*'))
  async poison(@Payload() message: unknown, @Ctx() question: Question): Promise<CommandReply> {
    const poison = await this.poisons.read(poisonSchema, message, question);
    await this.poisons.record(subjects.work(senderOf(question)), poison);
    return {};
  }

  private async lastReportOf(runId: string): Promise<{ token: number; spend?: SpendReport } | undefined> {
    const [lease] = await this.database.rows<{ token: number; progress: string | null }>(
      'SELECT token, progress FROM leases WHERE run_id = $1',
      [runId],
    );
    return lease && { token: lease.token, spend: spendIn(lease.progress) };
  }
}
