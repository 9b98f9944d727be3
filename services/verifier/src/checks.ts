import type { Change, Check } from '@andon/run';
import { strictShell } from '@andon/sandbox';
import { describeCommands, excerpt, type CommandRun, type Job } from '@andon/step';
import { ChangeBreaksSetupError, Workspaces, type Environment, type Workspace } from '@andon/workspace';
import { Injectable } from '@nestjs/common';

const MAX_OUTPUT_BYTES = 2 * 2 ** 20;
const FAILING_CHARACTERS = 24_000;
const PASSING_CHARACTERS = 1500;

export interface CheckRequest {
  commands: readonly string[];
  /** The base, when unset. */
  change?: Change;
  environment?: Environment;
  /** For each command. What is left of the step, when unset. */
  timeoutMs?: number;
}

export interface CheckRun extends CommandRun {
  /** The command gave no verdict of its own, so running it again would show nothing. */
  fault?: 'timeout' | 'setup';
}

export const failed = (run: Check): boolean => run.exitCode !== 0;
export const allPass = (runs: readonly Check[]): boolean => runs.length > 0 && !runs.some(failed);

/** Runs the project's verify commands on a throwaway layer over one commit. */
@Injectable()
export class Checks {
  constructor(private readonly workspaces: Workspaces) {}

  async run(job: Job, request: CheckRequest): Promise<CheckRun[]> {
    const { change, environment = job.environment() } = request;
    let workspace: Workspace | undefined;
    try {
      workspace = await this.workspaces.open({ environment, change, signal: job.signal });
      return await runEach(workspace, job, request);
    } catch (error) {
      // Setup that the change broke is the writer's to fix, like any failed check.
      if (error instanceof ChangeBreaksSetupError)
        return error.result.commands.map((run) => ({ ...run, fault: 'setup' }));
      throw error;
    } finally {
      await workspace?.close();
    }
  }
}

/** A failure does not end the list: the writer should see all that is wrong in one attempt. */
async function runEach(
  workspace: Workspace,
  job: Job,
  { commands, timeoutMs = Infinity }: CheckRequest,
): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  for (const command of commands) {
    job.report(command);
    const { exitCode, durationMs, stdout, stderr, timedOut } = await workspace.exec({
      argv: strictShell(command),
      timeoutMs: Math.min(timeoutMs, job.remainingMs),
      maxOutputBytes: MAX_OUTPUT_BYTES,
      signal: job.signal,
      withServices: true,
    });
    const run = { command, exitCode, durationMs: Math.round(durationMs), output: stdout + stderr };
    const output = `${run.output}\nAndon ended this command, as its time was up.`;
    if (timedOut) return [...runs, { ...run, fault: 'timeout', output }];
    runs.push(run);
  }
  return runs;
}

export const excerpts = (runs: readonly CommandRun[]): string =>
  describeCommands(runs, (run) => excerpt(run.output, failed(run) ? FAILING_CHARACTERS : PASSING_CHARACTERS));

export const recordsOf = (runs: readonly Check[]): Check[] =>
  runs.map(({ command, exitCode, durationMs, flaky }) => ({ command, exitCode, durationMs, flaky }));

export const durationOf = (runs: readonly Check[]): number => runs.reduce((sum, run) => sum + run.durationMs, 0);

export function nameFailures(runs: readonly Check[]): string {
  return runs
    .filter(failed)
    .map((run) => `\`${run.command}\` ended with exit code ${run.exitCode}`)
    .join(', and ');
}
