import type { Diff } from '@andon/git';
import { checkLinks, checkLockfiles, checkProtectedPaths, checkRolePaths, checkScope } from '@andon/guards';
import { listPaths, pathKindOf, scopeTest, testPathTest, touchedPaths } from '@andon/guards';
import type { PathKind, PathTest, Scope } from '@andon/guards';
import { conflictedPaths, currentPlan, roleOf, type GuardRecord, type Reason } from '@andon/run';
import { guardDiffSize, lostBytesRecord, protectionOf, refusePath, type Job } from '@andon/step';
import type { LockfileRules } from '@andon/workspace';
import { droppedFiles } from './dropped-files';

/** Where a writer may write. The toolbox asks before each edit, and the diff is judged again, as a command can write too. */
export class WriteRules {
  /** Unset for a role that may change any kind of file. */
  private readonly kind: PathKind | undefined;
  /** Unset in a workflow without a planner. */
  readonly scope: Scope | undefined;
  readonly isTest: PathTest;
  private readonly dropped: readonly string[];

  constructor(
    private readonly job: Job,
    tracked: readonly string[],
  ) {
    const isTest = testPathTest(job.run.settings.project.testPaths);
    this.isTest = isTest;
    this.dropped = droppedFiles(job.run);
    this.kind = pathKindOf(roleOf(job.run, job.step), isTest, job.run.settings.ciIncludes);
    const plan = currentPlan(job.run);
    this.scope = plan && { planned: plan.result?.planned ?? [], isTest, tracked };
  }

  refuse(path: string): string | undefined {
    const { run } = this.job;
    const refusal = refusePath(path, protectionOf(run), this.kind);
    if (refusal || !this.scope || scopeTest(this.scope)(path)) return refusal;
    // What a pull request already changes can be put back as the base has it.
    if (run.change?.files.includes(path) && !this.dropped.includes(path)) return undefined;
    return `${path} is not among the plan's files. If the change needs it, answer needs_files and name it.`;
  }

  get lockfiles(): LockfileRules {
    const refuse = (handEdited: readonly string[]): string | undefined =>
      this.checkLockfiles(handEdited, handEdited).refusal &&
      `You changed ${listPaths(handEdited)} yourself. Put that back as it was, then edit the manifest or give \`upgrade\`.`;
    return { isTest: this.isTest, planned: this.scope?.planned ?? [], refuse };
  }

  /** `whole` is against the base, and `own` against the change that this step started from. */
  judge(whole: Diff, own: Diff, handEdited: readonly string[]): Reason | undefined {
    const { job, kind, scope } = this;
    const paths = touchedPaths(whole.files);
    const ownPaths = touchedPaths(own.files);
    const stillChanged = new Set(paths);
    const written = ownPaths.filter((path) => stillChanged.has(path));
    return (
      job.guard(checkProtectedPaths(paths, protectionOf(job.run))) ??
      (kind && ownPaths.length > 0 ? job.guard(checkRolePaths(ownPaths, kind)) : undefined) ??
      (scope && written.length > 0 ? job.guard(checkScope(written, scope)) : undefined) ??
      job.guard(this.checkLockfiles(paths, handEdited)) ??
      job.guard(checkLinks(whole.files)) ??
      job.guard(lostBytesRecord(whole)) ??
      guardDiffSize(job, whole)
    );
  }

  /** Only the writer can settle a lockfile that a merge left in conflict. */
  private checkLockfiles(paths: readonly string[], edited: readonly string[]): GuardRecord {
    const { run } = this.job;
    const handEdited = edited.filter((path) => !conflictedPaths(run).includes(path));
    return checkLockfiles({ paths, handEdited }, run.settings.allowProtected);
  }
}
