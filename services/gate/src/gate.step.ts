import { Agents, changeOf, guardDiffSize, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
import { gateAnswerSchema } from '@andon/workflow';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';

const OUTCOMES = { accept: 'passed', reject: 'failed', needs_human: 'needs_human' } as const;

/** The last judgement, and the place where a run without a review is handed to a person. */
@Injectable()
export class GateStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    // No model is asked: none may overrule a missing review.
    if (job.step.escalation) return { outcome: 'stopped', reason: job.step.escalation };

    const change = changeOf(job.run);
    const diff = await this.workspaces.diff(job.run.source, change);
    const refusal = guardDiffSize(job, diff);
    if (refusal) return stopped(refusal);

    const reply = await this.agents.ask(job, {
      answerSchema: gateAnswerSchema,
      sections: [
        'ticket',
        'tests',
        'triage',
        'plan',
        'earlierFindings',
        'writerSummary',
        { diff },
        'checks',
        'reviews',
        'answers',
      ],
      task: 'Decide whether this exact change goes to a person as ready. Your tools show the repository with it applied.',
      summarize: ({ summary, findings }) => ({ summary, findings }),
    });
    if ('fault' in reply) return reply.fault;
    return { outcome: OUTCOMES[reply.answer.verdict], commit: change.commit, report: reply.report };
  }
}
