import { log } from '@andon/bus';
import type { Cleaned } from '@andon/guards';
import { resumptionOf, type Run } from '@andon/run';
import { Inboxes, RequestRefusal, Runs } from '@andon/run-requests';
import { takesReplies, type Intake } from '@andon/ticket-sources';
import { Conversation } from '@andon/ticket-sources/issues';
import { Injectable } from '@nestjs/common';
import { INTAKE, Notices } from './notices';
import { PullRequests } from './pull-requests/pull-requests';
import { refusalOf } from './refusals';
import { Clones } from './runs/clones';
import { Retries } from './runs/retries';
import { StartRequests } from './runs/start-requests';

/** What a ticket source may do while it performs a task. */
@Injectable()
export class SourceContext {
  constructor(
    private readonly clones: Clones,
    private readonly inboxes: Inboxes,
    private readonly notices: Notices,
    private readonly pullRequests: PullRequests,
    private readonly requests: StartRequests,
    private readonly retries: Retries,
    private readonly runs: Runs,
  ) {}

  async open(): Promise<Intake> {
    const intake: Intake = {
      ...(await this.inboxes.open()),
      findRun: (id) => this.runs.find(id),
      hasStarted: async (earlier, trigger) => {
        const last = earlier.at(-1);
        return last !== undefined && (await this.runs.find(last.id)).trigger === trigger;
      },
      startRun: (listed, ticket, actor) => this.requests.startIn(listed, ticket, { actor }).catch(refusalOf),
      reply: (run, said, actor) => this.reply(run, said, actor),
      cancel: async (runId) => void (await this.runs.send(runId, { type: 'cancel' }, INTAKE).catch(refusalOf)),
      post: (notice) => this.notices.post(notice),
      warn: (fields, message) => log.warn(fields, message),
      connect: (repository) => this.clones.connect(repository),
      examinePullRequest: (...where) => this.pullRequests.examine(new Conversation(intake, ...where)),
    };
    return intake;
  }

  private async reply(run: Run, { text, ...removed }: Cleaned, actor: string): Promise<string | undefined> {
    const { stop, halt } = run;
    if (!stop || !takesReplies(run)) return undefined;
    const resumed =
      resumptionOf(stop.reason.code) === 'answer'
        ? this.runs.answer(run, { text, removed, halt }, { actor })
        : this.retries.retry(run, { halt }, { actor });
    // A conflict means that someone else has taken the run further.
    return resumed.then(
      () => undefined,
      (error: unknown) => (error instanceof RequestRefusal && error.kind === 'conflict' ? undefined : refusalOf(error)),
    );
  }
}
