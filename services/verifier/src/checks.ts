import type { TestCase } from '@andon/ecosystems';
import type { Change } from '@andon/run';
import { commandLine, type CommandEntry } from '@andon/settings';
import type { CommandRun, Job } from '@andon/step';
import { ChangeBreaksSetupError, runCheck, Workspaces, type Workspace } from '@andon/workspace';
import { Injectable } from '@nestjs/common';
import { Slots } from './slots';
import type { CheckResult } from './verdict/results';

/** A verify entry, with the tests to which its runner is narrowed. */
export interface Selection {
  entry: CommandEntry;
  only?: readonly TestCase[];
  onlyFiles?: readonly string[];
}

export interface CheckRequest {
  selections: readonly Selection[];
  /** The base, when unset. */
  change?: Change;
  /** For each command. What is left of the step, when unset. */
  timeoutMs?: number;
  signal: AbortSignal;
}

export type CheckRun = CommandRun & CheckResult;

/** Runs the project's verify commands on a throwaway layer over one commit. */
@Injectable()
export class Checks {
  private readonly slots = new Slots();

  constructor(private readonly workspaces: Workspaces) {}

  run(job: Job, request: CheckRequest): Promise<CheckRun[]> {
    const { change, signal } = request;
    return this.slots.use(job, signal, async () => {
      let workspace: Workspace | undefined;
      try {
        workspace = await this.workspaces.open({ environment: job.environment(), change, signal });
        return await runEach(workspace, job, request);
      } catch (error) {
        // Setup that the change broke is the writer's to fix, like any failed check.
        if (error instanceof ChangeBreaksSetupError)
          return error.result.commands.map((run) => ({ ...run, fault: 'setup' }));
        throw error;
      } finally {
        await workspace?.close();
      }
    });
  }
}

/** A failure does not end the list: the writer should see all that is wrong in one attempt. */
async function runEach(
  workspace: Workspace,
  job: Job,
  { selections, signal, timeoutMs = Infinity }: CheckRequest,
): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  for (const { entry, only, onlyFiles } of selections) {
    const command = commandLine(entry);
    job.report(command);
    const options = { only, onlyFiles, signal, timeoutMs: Math.min(timeoutMs, job.remainingMs) };
    const { exitCode, durationMs, stdout, stderr, timedOut, report } = await runCheck(workspace, entry, options);
    signal.throwIfAborted();
    const run = { command, exitCode, durationMs: Math.round(durationMs), output: stdout + stderr, report };
    const output = `${run.output}\nAndon ended this command, as its time was up.`;
    if (timedOut) return [...runs, { ...run, fault: 'timeout', output }];
    runs.push(run);
  }
  return runs;
}
