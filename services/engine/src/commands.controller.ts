import type { Question } from '@andon/bus';
import {
  claimSchema,
  personCommandSchema,
  recordSchema,
  resultSchema,
  subjects,
  type ClaimReply,
  type CommandReply,
} from '@andon/protocol';
import { openStep, stepServiceSchema, type Claim, type Run, type StepService } from '@andon/run';
import { readProgress, type Sql } from '@andon/store';
import { Controller } from '@nestjs/common';
import { Ctx, MessagePattern, Payload } from '@nestjs/microservices';
import { RunLog, type Execution } from './run-log';

/** The subject says who is speaking. A message cannot claim to be from another service. */
const senderOf = ({ subject }: Question): StepService => stepServiceSchema.parse(subject.split('.').at(-1));

const replyOf = (execution: Execution): CommandReply => ('refusal' in execution ? execution : {});

@Controller()
export class CommandsController {
  constructor(private readonly runs: RunLog) {}

  @MessagePattern<string>(subjects.commands)
  async fromPerson(@Payload() message: unknown): Promise<CommandReply> {
    const { runId, actor, command } = personCommandSchema.parse(message);
    const execution = await this.runs.execute(runId, actor, async (sql, run) => {
      if (command.type !== 'cancel' || !run) return command;
      return { ...command, lastReport: (await readProgress(sql, runId, run.token))?.spend };
    });
    return replyOf(execution);
  }

  @MessagePattern<string>(subjects.records)
  async record(@Payload() message: unknown): Promise<CommandReply> {
    await this.runs.record(recordSchema.parse(message));
    return {};
  }

  @MessagePattern<string>(subjects.claims('*'))
  async claim(@Payload() message: unknown, @Ctx() question: Question): Promise<ClaimReply> {
    const { runId, step, worker } = claimSchema.parse(message);
    const service = senderOf(question);
    const execution = await this.runs.execute(runId, `service:${service}`, async (sql, run, nowMs) => ({
      type: 'claim',
      step,
      service,
      worker,
      ...(await sharedLimits(sql, run, nowMs)),
    }));
    // A claim can also pause or stop the run.
    if ('refusal' in execution || openStep(execution.run)?.lease) return execution;
    return { refusal: { code: 'stale', message: 'The step may not start.' } };
  }

  @MessagePattern<string>(subjects.results('*'))
  async result(@Payload() message: unknown, @Ctx() question: Question): Promise<CommandReply> {
    const { runId, token, ending } = resultSchema.parse(message);
    const service = senderOf(question);
    return replyOf(
      await this.runs.execute(runId, `service:${service}`, () => ({ type: 'end', token, service, ending })),
    );
  }
}

async function sharedLimits(
  sql: Sql,
  run: Run | undefined,
  nowMs: number,
): Promise<Pick<Claim, 'day' | 'providerPausedUntilMs'>> {
  const [row] = await sql.rows<{ spent: number | null; reserved: number | null; until: Date | null }>(
    `SELECT (SELECT cost_micro_usd FROM daily_spend WHERE day = $1) AS spent,
            sum(allowance_micro_usd)::bigint AS reserved,
            max(paused_until) FILTER (WHERE paused_by_provider AND executor = $2) AS until
     FROM runs WHERE active`,
    [new Date(nowMs).toISOString().slice(0, 10), run?.settings.executor],
  );
  return {
    day: { spentMicroUsd: row?.spent ?? 0, reservedMicroUsd: row?.reserved ?? 0 },
    providerPausedUntilMs: row?.until?.getTime(),
  };
}
