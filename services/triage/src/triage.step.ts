import { checkCitations, fromRoot } from '@andon/guards';
import type { GuardRecord } from '@andon/run';
import { Agents, stopped, type Job, type Outcome, type Section, type StepHandler } from '@andon/step';
import { triageAnswerSchema, type TriageAnswer } from '@andon/workflow';
import { Workspaces } from '@andon/workspace';
import { Injectable } from '@nestjs/common';

const QUESTIONS = {
  premise_wrong: 'Triage found that the ticket does not match the code.',
  needs_information: 'Triage needs more to go on.',
};
const MAX_CITED_BYTES = 32 * 2 ** 20;

/** Is the report true? */
@Injectable()
export class TriageStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job, sentBack?: Section): Promise<Outcome> {
    const reply = await this.agents.ask(job, {
      answerSchema: triageAnswerSchema,
      sections: ['ticket', 'baseChecks', 'answers', sentBack],
      task: 'Find out whether this ticket is true of this repository, and give your verdict with its evidence.',
      summarize: ({ summary, evidence }) => ({
        summary: [summary, ...evidence.map(({ file, line, note }) => `${file}:${line} ${note}`)].join('\n'),
      }),
    });
    if ('fault' in reply) return reply.fault;
    const { answer, report } = reply;

    // A question goes to a person in any case, and may have nothing to cite.
    const record = answer.verdict === 'needs_information' ? undefined : await this.checkEvidence(job, answer);
    if (record?.refusal && !sentBack) {
      job.guard({ ...record, sentBack: true });
      return this.perform(job, {
        name: 'first-verdict',
        introduction:
          'Code checked your first verdict and sent it back. Look again, and cite only lines that you have read in the repository:',
        content: `${record.refusal.message}\n${JSON.stringify(answer)}`,
      });
    }
    const refusal = job.guard(record);
    if (refusal) return stopped(refusal);
    if (answer.verdict === 'confirmed') return { outcome: 'passed', report };
    return stopped({ code: answer.verdict, message: QUESTIONS[answer.verdict], detail: report });
  }

  private async checkEvidence({ run: { source, change } }: Job, { evidence }: TriageAnswer): Promise<GuardRecord> {
    const lengths = new Map<string, number | undefined>();
    for (const file of new Set(evidence.map((place) => place.file))) {
      const text = await this.workspaces.readFile(source, fromRoot(file), { change, maxBytes: MAX_CITED_BYTES });
      lengths.set(file, text?.replace(/\n$/, '').split('\n').length);
    }
    return checkCitations(evidence.map(({ file, line }) => ({ file, line, lines: lengths.get(file) })));
  }
}
