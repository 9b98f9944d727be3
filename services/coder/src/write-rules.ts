import {
  checkLinks,
  checkOnlyTests,
  checkProtectedPaths,
  checkScope,
  protectionTest,
  scopeTest,
  testPathTest,
  touchedPaths,
  type PathTest,
  type Scope,
} from '@andon/guards';
import { currentPlan, roleOf, type Reason } from '@andon/run';
import { guardDiffSize, protectionOf, type Job } from '@andon/step';
import type { Diff } from '@andon/workspace';

/** Where a writer may write. The toolbox asks before each edit, and the diff is judged again, as a command can write too. */
export class WriteRules {
  private readonly isTest: PathTest;
  /** Unset in a workflow without a planner. */
  readonly scope: Scope | undefined;

  constructor(
    private readonly job: Job,
    tracked: readonly string[],
  ) {
    this.isTest = testPathTest(job.run.settings.project.testPaths);
    const plan = currentPlan(job.run);
    this.scope = plan && { planned: plan.result?.planned ?? [], isTest: this.isTest, tracked };
  }

  refuse(path: string): string | undefined {
    const { run } = this.job;
    if (protectionTest(protectionOf(run))(path)) return `${path} is a protected path, which no agent may change.`;
    if (this.onlyTests && !this.isTest(path)) return `${path} is not a test, and your role may change only tests.`;
    // A file that a new plan has dropped can still be put back as it was.
    if (!this.scope || scopeTest(this.scope)(path) || run.change?.files.includes(path)) return undefined;
    return `${path} is not among the plan's files. If the change needs it, answer needs_files and name it.`;
  }

  /** `whole` is against the base, and `own` against the change that this step started from. */
  judge(whole: Diff, own: Diff): Reason | undefined {
    const { job, scope } = this;
    const paths = touchedPaths(whole.files);
    const ownPaths = touchedPaths(own.files);
    const stillChanged = new Set(paths);
    const written = ownPaths.filter((path) => stillChanged.has(path));
    return (
      job.guard(checkProtectedPaths(paths, protectionOf(job.run))) ??
      (this.onlyTests && ownPaths.length > 0 ? job.guard(checkOnlyTests(ownPaths, this.isTest)) : undefined) ??
      (scope && written.length > 0 ? job.guard(checkScope(written, scope)) : undefined) ??
      job.guard(checkLinks(whole.files)) ??
      guardDiffSize(job, whole)
    );
  }

  private get onlyTests(): boolean {
    return roleOf(this.job.run, this.job.step) === 'TESTS';
  }
}
