import { roleOf } from '@andon/run';
import { Agents, Dossier, stopped, type Job, type Outcome, type Question, type StepHandler } from '@andon/step';
import { diagnosisAnswerSchema, planAnswerSchema } from '@andon/workflow';
import { Injectable } from '@nestjs/common';

/** What must the change do, and when it did not, why not? */
@Injectable()
export class PlannerStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly dossier: Dossier,
  ) {}

  perform(job: Job): Promise<Outcome> {
    return roleOf(job.run, job.step) === 'DIAGNOSE' ? this.diagnose(job) : this.plan(job);
  }

  private async plan(job: Job): Promise<Outcome> {
    const reply = await this.agents.ask(job, {
      answerSchema: planAnswerSchema,
      sections: this.sections(job),
      task:
        job.step.attempt === 1
          ? 'Plan the change that this ticket asks for.'
          : 'Plan again in the light of what has happened since. Your answer replaces any earlier plan whole.',
      digest: ({ summary }) => ({ summary }),
    });
    if ('fault' in reply) return reply.fault;
    const { answer, report } = reply;
    if (answer.status === 'planned') return { outcome: 'passed', report, userVisible: answer.userVisible };
    return stopped({ code: 'cannot_plan', message: 'The planner cannot make a plan.', detail: report });
  }

  private async diagnose(job: Job): Promise<Outcome> {
    const reply = await this.agents.ask(job, {
      answerSchema: diagnosisAnswerSchema,
      sections: this.sections(job),
      task: 'Find the first thing that went wrong in the last attempt, and say what kind of problem it is.',
      digest: ({ evidence, direction }) => ({ summary: `${evidence}\n${direction}` }),
    });
    if ('fault' in reply) return reply.fault;
    const { answer, report } = reply;
    if (answer.kind !== 'environment') return { outcome: answer.kind === 'plan' ? 'needs_plan' : 'passed', report };
    return stopped({
      code: 'environment_fault',
      message: 'The diagnosis is a fault of the environment.',
      detail: report,
    });
  }

  private sections(job: Job): Question<unknown>['sections'] {
    const { dossier } = this;
    return [
      dossier.ticket(job),
      dossier.baseChecks(job),
      dossier.triage(job),
      dossier.plan(job),
      dossier.diffSoFar(job),
      dossier.claim(job),
      dossier.setbacks(job),
      dossier.answers(job),
    ];
  }
}
