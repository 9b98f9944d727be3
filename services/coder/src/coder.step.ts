import { MAX_DIFF_CHARACTERS } from '@andon/guards';
import { roleOf } from '@andon/run';
import {
  Agents,
  Dossier,
  stopped,
  type Job,
  type Outcome,
  type Question,
  type Section,
  type StepHandler,
} from '@andon/step';
import { Texts } from '@andon/store';
import { writerAnswerSchema, type WriterAnswer } from '@andon/workflow';
import { Injectable } from '@nestjs/common';
import { HandIn } from './hand-in';
import { WriteRules } from './write-rules';

const NO_PLAN = 'The workflow has no planner, so nothing held the writer to a list of files.';

/** The only service that writes code. */
@Injectable()
export class CoderStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly dossier: Dossier,
    private readonly handIn: HandIn,
    private readonly texts: Texts,
  ) {}

  perform(job: Job): Promise<Outcome> {
    const rules = new WriteRules(job);
    return this.agents.inWorkspace(job, async (workspace): Promise<Outcome> => {
      const reply = await this.agents.askIn(workspace, job, this.question(job, rules));
      const built = 'answer' in reply && reply.answer.status === 'built';
      const receipt = await this.handIn.take(job, workspace, rules, built);
      if ('fault' in reply) return reply.fault;

      const { answer, report } = reply;
      const notes = [...receipt.notes, ...(rules.scope ? [] : [NO_PLAN])];
      if (receipt.refusal) return { outcome: 'stopped', reason: receipt.refusal, report, notes };
      if (answer.status !== 'cannot_build') return { outcome: built ? 'passed' : 'needs_files', report, notes };
      return stopped({ code: 'cannot_build', message: 'The writer stopped rather than guess.', detail: report });
    });
  }

  private question(job: Job, rules: WriteRules): Question<WriterAnswer> {
    const { dossier } = this;
    const work = roleOf(job.run, job.step) === 'TESTS' ? 'Write the tests for this change.' : 'Make the change.';
    return {
      answerSchema: writerAnswerSchema,
      sections: [
        dossier.ticket(job),
        dossier.baseChecks(job),
        dossier.triage(job),
        dossier.plan(job),
        dossier.earlierFindings(job),
        dossier.diffSoFar(job),
        dossier.claim(job),
        this.refusedDiff(job),
        dossier.setbacks(job),
        dossier.answers(job),
      ],
      task: job.run.change ? `${work} Your working tree holds the work so far. Keep what is right in it.` : work,
      refuseWrite: (path) => rules.refuse(path),
      digest: ({ summary, files }) => ({
        summary: files.length > 0 ? `${summary}\nFiles: ${files.join(', ')}` : summary,
      }),
    };
  }

  private async refusedDiff({ run }: Job): Promise<Section | undefined> {
    if (!run.newestChange?.refused) return undefined;
    const reason = run.steps.findLast((step) => step.result?.change?.refused)?.result?.reason;
    const diff = await this.texts.read(run.newestChange.diff);
    return {
      name: 'refused-diff',
      introduction: 'A guard refused your last attempt, so it is NOT in your working tree. Reuse what is sound in it:',
      content: `${reason?.message ?? ''}\n\n${diff.slice(0, MAX_DIFF_CHARACTERS / 4)}`,
    };
  }
}
