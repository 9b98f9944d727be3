import { checkEmptyDiff, checkProtectedPaths, MAX_DIFF_CHARACTERS, touchedPaths } from '@andon/guards';
import type { Change, Reason } from '@andon/run';
import {
  Agents,
  Dossier,
  guardDiffSize,
  stopped,
  type Job,
  type Outcome,
  type Section,
  type StepHandler,
} from '@andon/step';
import { Texts } from '@andon/store';
import { writerAnswerSchema } from '@andon/workflow';
import { Workspaces, type Diff } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { commitMessage } from './commit-message';

/** Keeps events small when a writer adds a whole folder by mistake. */
const MOST_REFUSED_PATHS = 200;

/** The only service that writes code. What it hands in is read back from git and judged by the guards. */
@Injectable()
export class CoderStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly dossier: Dossier,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    const { dossier } = this;
    const { reply, change } = await this.agents.inWorkspace(job, async (workspace) => {
      const reply = await this.agents.askIn(workspace, job, {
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
        task: job.run.change
          ? 'Your working tree holds the change so far. Keep what is right in it, and finish the work.'
          : 'Make the change.',
        digest: ({ summary, files }) => ({
          summary: files.length > 0 ? `${summary}\nFiles: ${files.join(', ')}` : summary,
        }),
      });
      // Unfinished work is kept too, so that the next try starts from it.
      job.report('committing');
      return { reply, change: await workspace.snapshot(commitMessage(job.run, await this.texts.read(job.run.ticket))) };
    });

    const built = 'answer' in reply && reply.answer.status === 'built';
    const refusal = await this.record(job, change, built);
    if ('fault' in reply) return reply.fault;
    const { answer, report } = reply;
    const notes = change.ignored.map((path) => `${path} was written, but git ignores it, so it is not in the change.`);
    if (refusal) return { outcome: 'stopped', reason: refusal, report, notes };
    if (answer.status !== 'cannot_build') return { outcome: built ? 'passed' : 'needs_files', report, notes };
    return stopped({ code: 'cannot_build', message: 'The writer stopped rather than guess.', detail: report });
  }

  private async record(job: Job, change: Change, built: boolean): Promise<Reason | undefined> {
    const { run } = job;
    const diff = await this.workspaces.diff(run.source, change);
    if (built) {
      const handedIn = run.steps.flatMap((step) => (step.outcome === 'passed' && step.result?.change?.tree) || []);
      const refusal = job.guard(checkEmptyDiff(diff.files, change.tree, handedIn));
      if (refusal) return refusal;
    }
    if (diff.files.length === 0 || (!built && change.tree === run.change?.tree)) return undefined;

    const refusal = this.guard(job, diff);
    const files = touchedPaths(diff.files).slice(0, refusal ? MOST_REFUSED_PATHS : undefined);
    job.trace.change = { ...change, diff: await this.texts.put(diff.text), files, refused: refusal !== undefined };
    return refusal;
  }

  private guard(job: Job, diff: Diff): Reason | undefined {
    const { project, allowProtected } = job.run.settings;
    return (
      job.guard(checkProtectedPaths(touchedPaths(diff.files), { ...project, allowProtected })) ??
      guardDiffSize(job, diff)
    );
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
