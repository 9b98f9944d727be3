import { Agents, Dossier, stopped, type Job, type Outcome, type StepHandler } from '@andon/step';
import { triageAnswerSchema } from '@andon/workflow';
import { Injectable } from '@nestjs/common';

const QUESTIONS = {
  premise_wrong: 'Triage found that the ticket does not match the code.',
  needs_information: 'Triage needs more to go on.',
};

/** Is the report true? */
@Injectable()
export class TriageStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly dossier: Dossier,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    const { dossier } = this;
    const reply = await this.agents.ask(job, {
      answerSchema: triageAnswerSchema,
      sections: [dossier.ticket(job), dossier.baseChecks(job), dossier.answers(job)],
      task: 'Find out whether this ticket is true of this repository, and give your verdict with its evidence.',
      digest: ({ summary, evidence }) => ({
        summary: [summary, ...evidence.map(({ file, line, note }) => `${file}:${line} ${note}`)].join('\n'),
      }),
    });
    if ('fault' in reply) return reply.fault;
    const { answer, report } = reply;
    if (answer.verdict === 'confirmed') return { outcome: 'passed', report };
    return stopped({ code: answer.verdict, message: QUESTIONS[answer.verdict], detail: report });
  }
}
