import type { Change, Check } from '@andon/run';
import { describeCommands, type CommandRun, type Job } from '@andon/step';
import { Texts } from '@andon/store';
import { Workspaces, type Environment } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { excerpt } from './excerpt';

const MAX_OUTPUT_BYTES = 2 * 2 ** 20;
const FAILING_CHARACTERS = 24_000;
const PASSING_CHARACTERS = 1500;

export const allPass = (runs: readonly Check[]): boolean => runs.length > 0 && runs.every((run) => run.exitCode === 0);

/** Runs the project's verify commands on a throwaway layer over one commit. */
@Injectable()
export class Checks {
  constructor(
    private readonly texts: Texts,
    private readonly workspaces: Workspaces,
  ) {}

  async run(job: Job, environment: Environment, commands: readonly string[], change?: Change): Promise<CommandRun[]> {
    const workspace = await this.workspaces.open({ environment, change, signal: job.signal });
    const runs: CommandRun[] = [];
    try {
      // A failure does not end the list: the writer should see all that is wrong in one attempt.
      for (const command of commands) {
        job.report(command);
        const { exitCode, durationMs, stdout, stderr, timedOut } = await workspace.exec({
          argv: ['sh', '-c', `exec 2>&1\n${command}`],
          timeoutMs: job.remainingMs,
          maxOutputBytes: MAX_OUTPUT_BYTES,
          signal: job.signal,
        });
        const ending = timedOut ? '\nAndon ended this command at limits.stepMinutes.' : '';
        runs.push({ command, exitCode, durationMs: Math.round(durationMs), output: stdout + stderr + ending });
        if (timedOut) break;
      }
    } finally {
      await workspace.close();
    }
    return runs;
  }

  async report(summary: string, runs: readonly CommandRun[]): Promise<{ report: string; checks: Check[] }> {
    const text = describeCommands(runs, (run) =>
      excerpt(run.output, run.exitCode === 0 ? PASSING_CHARACTERS : FAILING_CHARACTERS),
    );
    return {
      report: await this.texts.putReport({ summary, text }),
      checks: runs.map(({ command, exitCode, durationMs }) => ({ command, exitCode, durationMs })),
    };
  }
}

export function nameFailures(runs: readonly Check[]): string {
  const failed = runs.filter((run) => run.exitCode !== 0);
  return failed.map((run) => `\`${run.command}\` ended with exit code ${run.exitCode}`).join(', and ');
}
