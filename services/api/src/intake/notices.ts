import { Bus } from '@andon/bus';
import { ForgeError, forgeRepositoryOf, quoted } from '@andon/forge';
import { subjects, type NoticeMessage, type NoticeReply } from '@andon/protocol';
import { isActive, resumptionOf, type ForgeRepository, type Run } from '@andon/run';
import { Runs } from '@andon/run-requests';
import { Database } from '@andon/store';
import { Injectable } from '@nestjs/common';
import { RunViews } from '../runs/run-views';
import { faultTicket } from './fault-text';
import { Projects } from './projects';

export const INTAKE = 'service:intake';
/** A slow forge may still be taking the message, and an early second try would find no trace of it. */
const SLOW_POST_MS = 120_000;
const MOST_QUESTIONS = 10;
const MOST_QUESTION_CHARACTERS = 8000;

/** A bot that answers every comment could otherwise keep a run going for ever. */
export const takesReplies = ({ notices, halt = 0 }: Run): boolean =>
  notices.filter((notice) => notice.to === 'origin' && notice.halt < halt).length < MOST_QUESTIONS;

/** "I'll take it from here" must not start a third repair. */
export const needsMention = ({ stop }: Run): boolean => stop?.reason.code === 'repairs_exhausted';

function headline(run: Run): string {
  if (run.pullRequest) return `Andon opened ${run.pullRequest.url} (${run.id}). No human has read it yet.`;
  if (run.status === 'ready')
    return `${run.id} is ready. Delivery is off, so nothing was pushed: \`andon checkout ${run.id}\` fetches the change.`;
  return run.stop ? `${run.id} needs a person (\`${run.stop.reason.code}\`).` : `${run.id} failed.`;
}

function invitation(run: Run, mention: string | undefined): string | undefined {
  if (!run.stop) return undefined;
  if (!takesReplies(run)) return `This run has asked ${MOST_QUESTIONS} times, so replies here no longer reach it.`;
  if (needsMention(run)) return `Or grant it here, with \`${mention}\` in your reply.`;
  return resumptionOf(run.stop.reason.code) === 'answer'
    ? 'Or reply here, and the run goes on with your answer.'
    : 'Or reply here once it is mended, and the run tries again. No agent reads the words of that reply.';
}

/** Says things on forges and in Slack, through the delivery service. */
@Injectable()
export class Notices {
  constructor(
    private readonly bus: Bus,
    private readonly database: Database,
    private readonly projects: Projects,
    private readonly runs: Runs,
    private readonly views: RunViews,
  ) {}

  comment(repository: ForgeRepository, number: number, key: string, body: string): Promise<string> {
    return this.post({ kind: 'comment', repository, number, key, body });
  }

  async post(message: NoticeMessage): Promise<string> {
    const reply = await this.bus.ask<NoticeReply>(subjects.notices, message).catch((error: Error) => {
      const waitMs = error.name === 'TimeoutError' ? SLOW_POST_MS : undefined;
      throw new ForgeError('unavailable', `The delivery service did not confirm a message (${error.message}).`, waitMs);
    });
    if ('id' in reply) return reply.id;
    throw new ForgeError('refused', reply.failure, reply.retryAfterMs);
  }

  async tellOrigin(runId: string): Promise<void> {
    const run = await this.runs.find(runId);
    const { origin, halt } = run;
    if (!origin || origin.kind === 'schedule' || halt === undefined || isActive(run) || run.status === 'cancelled')
      return;
    if (run.notices.some((notice) => notice.to === 'origin' && notice.halt === halt)) return;
    const reason = (await this.views.reasonOf(run))?.message;
    const mention = (await this.projects.config()).projects[run.project ?? '']?.mention;
    const joined = (detail?: string): string =>
      [headline(run), detail, invitation(run, mention)].filter(Boolean).join('\n\n');
    const id = await (origin.kind === 'slack'
      ? this.post({ ...origin, text: joined(reason) })
      : this.comment(
          origin.repository,
          origin.number,
          `${run.id}:${halt}`,
          joined(reason && quoted(reason, MOST_QUESTION_CHARACTERS)),
        ));
    await this.runs.send(runId, { type: 'notice', notice: { to: 'origin', halt, id } }, INTAKE);
  }

  async fileFault(kind: string): Promise<void> {
    const config = await this.projects.config();
    const repository = config.faults && forgeRepositoryOf(config, config.faults);
    const rows = await this.database.rows<{ id: string }>(
      'SELECT id FROM runs WHERE fault_due = $1 ORDER BY updated_at',
      [kind],
    );
    const runs = await Promise.all(rows.map(({ id }) => this.runs.find(id)));
    if (!repository || !runs[0]) return;
    const id = await this.post({ kind: 'issue', repository, key: `fault:${kind}`, ...faultTicket(kind, runs[0].id) });
    for (const { id: runId, halt = 0 } of runs)
      await this.runs.send(runId, { type: 'notice', notice: { to: 'faults', halt, id } }, INTAKE);
  }
}
