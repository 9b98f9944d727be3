import { Bus } from '@andon/bus';
import { ForgeError, forgeRepositoryOf } from '@andon/forge';
import { subjects, type NoticeMessage, type NoticeReply } from '@andon/protocol';
import { isActive, resumptionOf, type Run } from '@andon/run';
import { Runs } from '@andon/run-requests';
import {
  MOST_QUESTIONS,
  needsMention,
  questionOf,
  takesReplies,
  TICKET_SOURCES,
  type Inbox,
  type Intake,
} from '@andon/ticket-sources';
import { Injectable } from '@nestjs/common';
import { faultTicket } from './fault-text';

export const INTAKE = 'service:intake';
/** A slow forge may still be taking the message, and an early second try would find no trace of it. */
const SLOW_POST_MS = 120_000;

export type NoticeTask = { kind: 'notice'; runId: string } | { kind: 'fault'; fault: string };

function headlineOf(run: Run): string {
  if (run.pullRequest) return `Andon opened ${run.pullRequest.url} (${run.id}). No human has read it yet.`;
  if (run.status === 'ready')
    return `${run.id} is ready. Delivery is off, so nothing was pushed: \`andon checkout ${run.id}\` fetches the change.`;
  return run.stop ? `${run.id} needs a person (\`${run.stop.reason.code}\`).` : `${run.id} failed.`;
}

function invitationOf(run: Run, mention: string | undefined): string | undefined {
  if (!run.stop) return undefined;
  if (!takesReplies(run)) return `This run has asked ${MOST_QUESTIONS} times, so replies here no longer reach it.`;
  if (needsMention(run)) return `Or grant it here, with \`${mention}\` in your reply.`;
  return resumptionOf(run.stop.reason.code) === 'answer'
    ? 'Or reply here, and the run goes on with your answer.'
    : 'Or reply here once it is fixed, and the run tries again. No agent reads the words of that reply.';
}

/** Tells people of stopped runs and of Andon's own faults, through the delivery service. */
@Injectable()
export class Notices {
  constructor(
    private readonly bus: Bus,
    private readonly runs: Runs,
  ) {}

  async post(message: NoticeMessage): Promise<string> {
    const reply = await this.bus.ask<NoticeReply>(subjects.notices, message).catch((error: Error) => {
      const waitMs = error.name === 'TimeoutError' ? SLOW_POST_MS : undefined;
      throw new ForgeError('unavailable', `The delivery service did not confirm a message (${error.message}).`, waitMs);
    });
    if ('id' in reply) return reply.id;
    throw new ForgeError('refused', reply.failure, reply.retryAfterMs);
  }

  async queueDue({ config, tasks, ticketRuns }: Inbox): Promise<void> {
    for (const { id, project, noticeDue, faultDue } of await ticketRuns.withNoticeDue(config.faults !== undefined)) {
      if (noticeDue) await tasks.ensure({ kind: 'notice', project, runId: id });
      if (faultDue && config.faults) await tasks.ensure({ kind: 'fault', fault: faultDue });
    }
  }

  perform(intake: Intake, task: NoticeTask): Promise<void> {
    return task.kind === 'notice' ? this.tellOrigin(intake, task.runId) : this.fileFault(intake, task.fault);
  }

  private async tellOrigin(intake: Intake, runId: string): Promise<void> {
    const run = await this.runs.find(runId);
    const { origin, halt } = run;
    if (!origin || halt === undefined || isActive(run) || run.status === 'cancelled' || questionOf(run)) return;
    const invitation = invitationOf(run, intake.config.projects[run.project ?? '']?.mention);
    const news = { headline: headlineOf(run), reason: (await this.runs.reasonOf(run))?.message, invitation };
    const id = await TICKET_SOURCES.find(({ name }) => name === origin.kind)?.notify?.(intake, run, origin, news);
    if (id) await this.runs.send(runId, { type: 'notice', notice: { to: 'origin', halt, id } }, INTAKE);
  }

  private async fileFault({ config, ticketRuns }: Intake, kind: string): Promise<void> {
    const repository = config.faults && forgeRepositoryOf(config, config.faults);
    const runs = await Promise.all((await ticketRuns.idsWithFaultDue(kind)).map((id) => this.runs.find(id)));
    if (!repository || !runs[0]) return;
    const id = await this.post({ kind: 'issue', repository, key: `fault:${kind}`, ...faultTicket(kind, runs[0].id) });
    for (const { id: runId, halt = 0 } of runs)
      await this.runs.send(runId, { type: 'notice', notice: { to: 'faults', halt, id } }, INTAKE);
  }
}
