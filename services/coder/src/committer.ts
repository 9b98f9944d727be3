import type { Diff } from '@andon/git';
import { checkEmptyDiff, checkSecrets, touchedPaths } from '@andon/guards';
import type { Change, Reason } from '@andon/run';
import { Secrets } from '@andon/secrets';
import { scanChange, type Job } from '@andon/step';
import { Texts } from '@andon/store';
import { Workspaces, type ReadCommitted, type Snapshot, type Workspace } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { commitMessage } from './commit-message';
import { submittedTrees } from './submitted-trees';
import { notesOn } from './snapshot-notes';
import type { WriteRules } from './write-rules';

/** Keeps events small when a writer adds a whole folder by mistake. */
const MOST_REFUSED_PATHS = 200;
const LOCK_NOTE_CHARACTERS = 1500;

class SecretInDiffError extends Error {
  constructor(readonly reason: Reason) {
    super(reason.message);
  }
}

export interface CommitRequest {
  rules: WriteRules;
  /** What the step's own diff is taken against. The base, when unset. */
  start: Change | undefined;
  finished: boolean;
  /** The files that the writer says it changed. */
  claimed: readonly string[];
}

export interface CommitResult {
  refusal?: Reason;
  notes: string[];
}

/** Commits what a writer left, reads it back from git and has the guards judge it. */
@Injectable()
export class Committer {
  constructor(
    private readonly secrets: Secrets,
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  /** Unfinished work is kept too, so that the next try starts from it. */
  async commit(job: Job, workspace: Workspace, work: CommitRequest): Promise<CommitResult> {
    const { rules, finished, claimed } = work;
    for (const path of claimed) if (!rules.refuse(path)) workspace.keep(path);
    job.report('committing');
    const message = commitMessage(job.run, await this.texts.read(job.run.ticket));
    try {
      const snapshot = await workspace.snapshot(message, (diff, read) => this.refuseSecrets(job, diff, read), {
        lock: finished,
      });
      const notes = notesOn(snapshot, (path) => rules.isTest(path) || claimed.includes(path));
      if (snapshot.lockFailure) notes.push(await this.lockNote(snapshot.lockFailure));
      return { notes, refusal: await this.record(job, snapshot, work) };
    } catch (error) {
      if (error instanceof SecretInDiffError) return { notes: [], refusal: error.reason };
      throw error;
    }
  }

  /** Verification then fails with the whole output. A note is part of an event, so it has to be short. */
  private async lockNote(failure: string): Promise<string> {
    const text = await this.secrets.clear(failure);
    return `The lockfile could not be updated. ${text.slice(0, LOCK_NOTE_CHARACTERS)}`;
  }

  private async record(
    job: Job,
    snapshot: Snapshot,
    { rules, start, finished }: CommitRequest,
  ): Promise<Reason | undefined> {
    const { run } = job;
    const { commit, tree, bundle, diff } = snapshot;
    if (finished) {
      const refusal = job.guard(checkEmptyDiff(diff.files, tree, submittedTrees(run)));
      if (refusal) return refusal;
    }
    if (diff.files.length === 0 || (!finished && tree === run.change?.tree)) return undefined;

    const { handEdited } = snapshot.lockfiles;
    const own = start ? await this.workspaces.diff(run.source, snapshot, start) : diff;
    const refusal = rules.judge(diff, own, handEdited);
    const files = touchedPaths(diff.files).slice(0, refusal ? MOST_REFUSED_PATHS : undefined);
    job.trace.change = {
      commit,
      tree,
      bundle,
      diff: await this.texts.putDiff(diff.text),
      files,
      refused: refusal !== undefined,
      ...(handEdited.length > 0 && { handEdited }),
    };
    return refusal;
  }

  /** Runs before the bundle is stored, because a bundle can never be cleared. */
  private async refuseSecrets(job: Job, { files }: Diff, read: ReadCommitted): Promise<void> {
    if (files.length === 0) return;
    const refusal = job.guard(checkSecrets(await scanChange(this.secrets, files, read)));
    if (refusal) throw new SecretInDiffError(refusal);
  }
}
