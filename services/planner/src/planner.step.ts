import { checkProtectedPaths, fromRoot } from '@andon/guards';
import { currentPlan, roleOf } from '@andon/run';
import { Agents, protectionOf, readRepairItems, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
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
const SECTIONS = [
  'ticket',
  'baseChecks',
  'triage',
  'earlierPlans',
  'plan',
  'conflicts',
  'diffSoFar',
  'writerSummary',
  'feedback',
  'answers',
] as const;

/** What must the change do, and when it did not, why not? */
@Injectable()
export class PlannerStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly texts: Texts,
  ) {}

  perform(job: Job): Promise<Outcome> {
    return roleOf(job.run, job.step) === 'DIAGNOSE' ? this.diagnose(job) : this.plan(job);
  }

  private async plan(job: Job): Promise<Outcome> {
    const points = await readRepairItems(this.texts, job.run);
    const isFirst = job.step.attempt === 1 && !currentPlan(job.run);
    const schema: ZodType<Plan> = job.run.repair ? repairPlanSchema(points) : planAnswerSchema;
    const reply = await this.agents.ask(job, {
      answerSchema: schema.overwrite((plan) => ({ ...plan, releaseNote: plainSentences(plan.releaseNote) })),
      sections: SECTIONS,
      task: [isFirst ? FIRST_PLAN : NEW_PLAN, ...(job.run.repair ? [REPAIR_TASK] : [])].join(' '),
      summarize: (plan) => ({ summary: summaryOf(plan) }),
    });
    if ('fault' in reply) return reply.fault;
    const { answer, report } = reply;
    if (answer.replies?.every(({ declined }) => declined)) {
      return stopped({ code: 'cannot_plan', message: 'The planner declines every point.', detail: report });
    }
    const planned = [...new Set(answer.files.map(fromRoot))];
    if (answer.status !== 'planned' || planned.length === 0) {
      const message = answer.status === 'planned' ? 'The plan names no file.' : 'The planner cannot make a plan.';
      return stopped({ code: 'cannot_plan', message, detail: report });
    }
    const refusal = job.guard(checkProtectedPaths(planned, protectionOf(job.run), 'plan'));
    if (refusal) return stopped({ ...refusal, detail: report });
    const hasStep = (file: string): boolean =>
      answer.steps.some((step) => fromRoot(step.file) === file && step.change.trim() !== '');
    const explained = [...planned.filter(hasStep), ...(job.run.repair?.explained ?? [])];
    const tests = answer.mustPass?.map((name) => name.trim()).filter(Boolean);
    const mustPass = tests?.length ? tests : undefined;
    return { outcome: 'passed', report, planned, explained, mustPass, userVisible: answer.userVisible };
  }

  private async diagnose(job: Job): Promise<Outcome> {
    const reply = await this.agents.ask(job, {
      answerSchema: diagnosisAnswerSchema,
      sections: SECTIONS,
      task: 'Find the first thing that went wrong in the last attempt, and say what kind of problem it is.',
      summarize: ({ evidence, direction }) => ({ summary: `${evidence}\n${direction}` }),
    });
    if ('fault' in reply) return reply.fault;
    const { answer, report } = reply;
    if (answer.kind !== 'environment') return { outcome: answer.kind === 'plan' ? 'needs_plan' : 'passed', report };
    const message = 'The diagnosis is a fault of the environment.';
    return stopped({ code: 'environment_fault', message, detail: report });
  }
}
