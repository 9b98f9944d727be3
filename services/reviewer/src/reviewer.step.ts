import { roleOf } from '@andon/run';
import {
  Agents,
  changeOf,
  Dossier,
  guardDiffSize,
  stopped,
  type Job,
  type Outcome,
  type StepHandler,
} from '@andon/step';
import { reviewAnswerSchema } from '@andon/workflow';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';

const NO_BROWSER = 'This review read the diff and the source. It had no browser and did not see the running product.';

/** Read-only reviews. A reviewer is not shown the writer's account or other verdicts, so that it forms its own. */
@Injectable()
export class ReviewerStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly dossier: Dossier,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    const { dossier } = this;
    const role = roleOf(job.run, job.step);
    if (role === 'ACCEPT') {
      const message = 'Acceptance means using the running product, which Andon cannot do.';
      return stopped({ code: 'acceptance_unverified', message });
    }
    const change = changeOf(job.run);
    const diff = await this.workspaces.diff(job.run.source, change);
    const refusal = guardDiffSize(job, diff);
    if (refusal) return stopped(refusal);

    const reply = await this.agents.ask(job, {
      answerSchema: reviewAnswerSchema,
      sections: [
        dossier.ticket(job),
        dossier.answers(job),
        dossier.plan(job),
        dossier.earlierFindings(job),
        dossier.checks(job),
        dossier.diff(job, diff),
      ],
      task: 'Review this change. Your tools show the repository with the change applied.',
      digest: ({ summary, findings }) => ({ summary, findings }),
    });
    if ('fault' in reply) return reply.fault;
    const outcome = reply.answer.verdict === 'approved' ? 'passed' : 'failed';
    return { outcome, commit: change.commit, report: reply.report, notes: role === 'UX' ? [NO_BROWSER] : [] };
  }
}
