import type { Restoration } from '@andon/git';
import { baseChecksOf, type Change } from '@andon/run';
import { changeOf, describeCommands, type Job } from '@andon/step';
import type { Workspaces } from '@andon/workspace';
import type { CheckRun, Checks } from './checks';
import { blameFlakiness, tryAgain } from './flakiness';

/** The step's time ended during one of Andon's further runs, which says nothing about the change. */
export class OutOfTime extends Error {}

/** One verify step's runs of the same commands: on the change, and on variants of it. It keeps the output of all. */
export class Verification {
  readonly log: string[] = [];

  constructor(
    readonly job: Job,
    readonly commands: readonly string[],
    private readonly checks: Checks,
    private readonly workspaces: Workspaces,
  ) {}

  /** A result that a verdict may rest on: a failure is run again, and flakiness is traced to the base or the change. */
  async runWithRetries(title: string, restorations: readonly Restoration[] = []): Promise<CheckRun[]> {
    const change = await this.variant(restorations);
    // Only on the change itself can a command that never ends be the writer's fault.
    const first = await (restorations.length > 0
      ? this.runToEnd(title, this.commands, change)
      : this.run(title, this.commands, change));
    const runs = await tryAgain(first, (commands) => this.run(`${title}, once more`, commands, change));
    return blameFlakiness(runs, {
      checks: baseChecksOf(this.job.run),
      rerun: (commands) => this.runToEnd('The base, to see whether it varies', commands),
    });
  }

  async runOnce(title: string, restorations: readonly Restoration[], timeoutMs: number): Promise<CheckRun[]> {
    return this.run(title, this.commands, await this.variant(restorations), timeoutMs);
  }

  private async runToEnd(title: string, commands: readonly string[], change?: Change): Promise<CheckRun[]> {
    const runs = await this.run(title, commands, change);
    if (!runs.some((run) => run.fault === 'timeout')) return runs;
    throw new OutOfTime(
      `Verification runs the checks several times, and limits.stepMinutes ended at this one: ${title}.`,
    );
  }

  private async variant(restorations: readonly Restoration[]): Promise<Change> {
    const { run } = this.job;
    return restorations.length > 0 ? this.workspaces.compose(run.source, changeOf(run), restorations) : changeOf(run);
  }

  private async run(
    title: string,
    commands: readonly string[],
    change?: Change,
    timeoutMs?: number,
  ): Promise<CheckRun[]> {
    const runs = await this.checks.run(this.job, { commands, change, timeoutMs });
    this.log.push(`== ${title}\n${describeCommands(runs)}`);
    return runs;
  }
}
