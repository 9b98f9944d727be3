import {
  checkLinks,
  checkProtectedPaths,
  checkRolePaths,
  checkScope,
  pathKindOf,
  protectionTest,
  scopeTest,
  testPathTest,
  touchedPaths,
  wrongKind,
  type PathKind,
  type Scope,
} from '@andon/guards';
import { currentPlan, roleOf, type Reason } from '@andon/run';
import { guardDiffSize, protectionOf, type Job } from '@andon/step';
import type { Diff } from '@andon/workspace';

/** Where a writer may write. The toolbox asks before each edit, and the diff is judged again, as a command can write too. */
export class WriteRules {
  /** Unset for a role that may change any kind of file. */
  private readonly kind: PathKind | undefined;
  /** Unset in a workflow without a planner. */
  readonly scope: Scope | undefined;

  constructor(
    private readonly job: Job,
    tracked: readonly string[],
  ) {
    const isTest = testPathTest(job.run.settings.project.testPaths);
    this.kind = pathKindOf(roleOf(job.run, job.step), isTest);
    const plan = currentPlan(job.run);
    this.scope = plan && { planned: plan.result?.planned ?? [], isTest, tracked };
  }

  refuse(path: string): string | undefined {
    const { run } = this.job;
    if (protectionTest(protectionOf(run))(path)) return `${path} is a protected path, which no agent may change.`;
    if (this.kind && !this.kind.has(path)) return wrongKind(path, this.kind);
    // A file that a new plan has dropped can still be put back as it was.
    if (!this.scope || scopeTest(this.scope)(path) || run.change?.files.includes(path)) return undefined;
    return `${path} is not among the plan's files. If the change needs it, answer needs_files and name it.`;
  }

  /** `whole` is against the base, and `own` against the change that this step started from. */
  judge(whole: Diff, own: Diff): Reason | undefined {
    const { job, kind, scope } = this;
    const paths = touchedPaths(whole.files);
    const ownPaths = touchedPaths(own.files);
    const stillChanged = new Set(paths);
    const written = ownPaths.filter((path) => stillChanged.has(path));
    return (
      job.guard(checkProtectedPaths(paths, protectionOf(job.run))) ??
      (kind && ownPaths.length > 0 ? job.guard(checkRolePaths(ownPaths, kind)) : undefined) ??
      (scope && written.length > 0 ? job.guard(checkScope(written, scope)) : undefined) ??
      job.guard(checkLinks(whole.files)) ??
      guardDiffSize(job, whole)
    );
  }
}
