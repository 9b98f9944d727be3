import { checkProtectedPaths, fromRoot } from '@andon/guards';
import { currentPlan, roleOf } from '@andon/run';
import {
  Agents,
  Dossier,
  protectionOf,
  readPoints,
  stopped,
  type Job,
  type Outcome,
  type Question,
  type StepHandler,
} from '@andon/step';
import { Texts } from '@andon/store';
import { diagnosisAnswerSchema, planAnswerSchema } from '@andon/workflow';
import { Injectable } from '@nestjs/common';
import type { ZodType } from 'zod';
import { plainSentences } from './release-note';
import { REPAIR_TASK, repairPlanSchema, summaryOf, type Plan } from './replies';

const FIRST_PLAN = 'Plan the change that this ticket asks for.';
const NEW_PLAN =
  'Plan again in the light of what has happened since. Your answer replaces any earlier plan whole: a file that only ' +
  'an earlier plan of this run names is put back as it was, so name again each one whose change should stay, tests too.';

/** What must the change do, and when it did not, why not? */
@Injectable()
export class PlannerStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly dossier: Dossier,
    private readonly texts: Texts,
  ) {}

  perform(job: Job): Promise<Outcome> {
    return roleOf(job.run, job.step) === 'DIAGNOSE' ? this.diagnose(job) : this.plan(job);
  }

  private async plan(job: Job): Promise<Outcome> {
    const points = await readPoints(this.texts, job.run);
    const isFirst = job.step.attempt === 1 && !currentPlan(job.run);
    const schema: ZodType<Plan> = job.run.repair ? repairPlanSchema(points) : planAnswerSchema;
    const reply = await this.agents.ask(job, {
      answerSchema: schema.overwrite((plan) => ({ ...plan, releaseNote: plainSentences(plan.releaseNote) })),
      sections: this.sections(job),
      task: [isFirst ? FIRST_PLAN : NEW_PLAN, ...(job.run.repair ? [REPAIR_TASK] : [])].join(' '),
      digest: (plan) => ({ summary: summaryOf(plan) }),
    });
    if ('fault' in reply) return reply.fault;
    const { answer, report } = reply;
    if (answer.replies?.every(({ declined }) => declined)) {
      return stopped({ code: 'cannot_plan', message: 'The planner declines every point.', detail: report });
    }
    const planned = [...new Set(answer.files.map(fromRoot))];
    if (answer.status === 'planned' && planned.length > 0) {
      const refusal = job.guard(checkProtectedPaths(planned, protectionOf(job.run), 'plan'));
      if (refusal) return stopped({ ...refusal, detail: report });
      const explained = planned.filter((file) =>
        answer.steps.some((step) => fromRoot(step.file) === file && step.change.trim() !== ''),
      );
      return {
        outcome: 'passed',
        report,
        planned,
        explained: [...explained, ...(job.run.repair?.explained ?? [])],
        userVisible: answer.userVisible,
      };
    }
    return stopped({
      code: 'cannot_plan',
      message: answer.status === 'planned' ? 'The plan names no file.' : 'The planner cannot make a plan.',
      detail: report,
    });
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
      dossier.earlierPlans(job),
      dossier.plan(job),
      dossier.conflicts(job),
      dossier.diffSoFar(job),
      dossier.claim(job),
      dossier.setbacks(job),
      dossier.answers(job),
    ];
  }
}
