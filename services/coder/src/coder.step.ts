import { fromRoot, listPaths, MAX_DIFF_CHARACTERS, touchedPaths } from '@andon/guards';
import { roleOf, type Change, type RecordedChange } from '@andon/run';
import { Agents, stopped, Job, type Outcome, type Question, type Section, type StepHandler } from '@andon/step';
import { Texts } from '@andon/store';
import { writerAnswerSchema, type WriterAnswer } from '@andon/workflow';
import { Workspaces, type Workspace } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { droppedFiles, inheritedChange } from './dropped-files';
import { Committer } from './committer';
import { WriteRules } from './write-rules';

const NO_PLAN = 'The workflow has no planner, so nothing held the writer to a list of files.';
const PUT_BACK =
  'Only an earlier plan named these files, so Andon has put back what the diff shows of them. Write a test among them again if the new plan needs it:';

/** The only service that writes code. */
@Injectable()
export class CoderStep implements StepHandler {
  constructor(
    private readonly agents: Agents,
    private readonly committer: Committer,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async perform(job: Job): Promise<Outcome> {
    const tracked = await this.workspaces.listFiles(job.run.source);
    const rules = new WriteRules(job, tracked);
    const { start, putBack } = await this.startOf(job);
    const allowed = await this.allowedNow(job, tracked, start);
    const question = await this.question(job, rules, allowed !== undefined, putBack);
    const work = async (workspace: Workspace): Promise<Outcome> => {
      for (const path of rules.scope?.planned ?? []) workspace.keep(path);
      workspace.watchLockfiles(rules.lockfiles);
      const reply = await this.agents.askIn(workspace, job, question);
      const built = 'answer' in reply && reply.answer.status === 'built';
      // With any other status, `files` may be those that it asks for.
      const claimed = built ? reply.answer.files.map(fromRoot) : [];
      const committed = await this.committer.commit(job, workspace, { rules, start, finished: built, claimed });
      if ('fault' in reply) {
        // The fault is why the run stops. A refusal of its half-done work only means that this is not built on.
        for (const guard of job.guards) if (guard.refusal) guard.sentBack = true;
        return reply.fault;
      }

      const { answer, report } = reply;
      const notes = [...committed.notes, ...(rules.scope ? [] : [NO_PLAN])];
      if (putBack.length > 0) notes.push(`Put back, as only an earlier plan named them: ${listPaths(putBack)}.`);
      if (committed.refusal) return { outcome: 'stopped', reason: committed.refusal, report, notes };
      if (answer.status !== 'cannot_build') return { outcome: built ? 'passed' : 'needs_files', report, notes };
      return stopped({ code: 'cannot_build', message: 'The writer stopped rather than guess.', detail: report });
    };
    return this.agents.inWorkspace(job, work, allowed ?? start);
  }

  /** The change so far, without what only an earlier plan asked for. */
  private async startOf({ run }: Job): Promise<{ start: Change | undefined; putBack: string[] }> {
    const dropped = droppedFiles(run).map((path) => ({ path }));
    if (!run.change || dropped.length === 0) return { start: run.change, putBack: [] };
    const start = await this.workspaces.compose(run.source, run.change, dropped, inheritedChange(run));
    return { start, putBack: touchedPaths((await this.workspaces.diff(run.source, start, run.change)).files) };
  }

  /** The change that a guard refused, if a person has since raised the limit or exempted the path. */
  private async allowedNow(
    { run, signal }: Job,
    tracked: readonly string[],
    start?: Change,
  ): Promise<RecordedChange | undefined> {
    const refused = run.newestChange?.refused ? run.newestChange : undefined;
    if (!refused) return undefined;
    const whole = await this.workspaces.diff(run.source, refused);
    const own = await this.workspaces.diff(run.source, refused, start);
    const dryRun = new Job(run, signal, () => undefined);
    return new WriteRules(dryRun, tracked).judge(whole, own, refused.handEdited ?? []) ? undefined : refused;
  }

  private async question(
    job: Job,
    rules: WriteRules,
    allowed: boolean,
    putBack: string[],
  ): Promise<Question<WriterAnswer>> {
    const work = roleOf(job.run, job.step) === 'TESTS' ? 'Write the tests for this change.' : 'Make the change.';
    return {
      answerSchema: writerAnswerSchema,
      sections: [
        'ticket',
        'baseChecks',
        'triage',
        'plan',
        'earlierFindings',
        'diffSoFar',
        putBack.length > 0 ? { name: 'put-back', introduction: PUT_BACK, content: putBack.join('\n') } : undefined,
        'conflicts',
        'writerSummary',
        await this.refusedDiff(job, allowed),
        'feedback',
        'answers',
      ],
      task:
        job.run.change || allowed ? `${work} Your working tree holds the work so far. Keep what is right in it.` : work,
      refuseWrite: (path) => rules.refuse(path),
      summarize: ({ summary, files }) => ({
        summary: files.length > 0 ? `${summary}\nFiles: ${files.join(', ')}` : summary,
      }),
    };
  }

  private async refusedDiff({ run }: Job, allowed: boolean): Promise<Section | undefined> {
    if (!run.newestChange?.refused) return undefined;
    const reason = run.steps.findLast((step) => step.result?.change?.refused)?.result?.reason;
    const diff = await this.texts.read(run.newestChange.diff);
    return {
      name: 'refused-diff',
      introduction: allowed
        ? 'A guard refused your last attempt, and that has since been lifted. Your working tree holds it:'
        : 'A guard refused your last attempt, so it is NOT in your working tree. Reuse what is sound in it:',
      content: `${reason?.message ?? ''}\n\n${diff.slice(0, MAX_DIFF_CHARACTERS / 4)}`,
    };
  }
}
