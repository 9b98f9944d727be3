import { configuresRunner, countPassed, TESTS_AMONG_CODE, verbosely } from '@andon/ecosystems';
import { testPathTest } from '@andon/guards';
import { matcherOf, type Change } from '@andon/run';
import { strictShell } from '@andon/sandbox';
import { ChangeBreaksSetupError, type Environment, type Workspace, type Workspaces } from '@andon/workspace';
import type { Files } from '../cases/case-file';
import type { HiddenTests } from '../cases/load-case';
import type { Verdict } from './verdicts';

const MAX_OUTPUT_BYTES = 8 * 2 ** 20;
const QUOTED_CHARACTERS = 1500;
/** The shell found no such program, or one of the project's services did not start. */
const NOT_RUN = [125, 126, 127];

const isTaskFile = matcherOf(['**/{Makefile,justfile}']);

export interface TestRun {
  /** Why the commands do not count as passed. */
  failure?: string;
  passed: number;
  /** A command could not be started, so nothing is known about the code. */
  notRun?: boolean;
}

/** Runs a case's tests in the sandbox, on commits that no run has. Its workspaces must keep what they store private. */
export class TestRunner {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly environment: Environment,
    private readonly signal: AbortSignal,
  ) {}

  /** The hidden tests on a run's change, from which the agent's own tests and runner settings are taken out first. */
  async judge(
    change: Change & { files: string[] },
    { hidden, solution, testPaths }: { hidden: HiddenTests; solution?: Files; testPaths?: string[] },
  ): Promise<Verdict> {
    const isTest = testPathTest(testPaths);
    // Where the known fix edits a setting, another right fix may need to.
    const steers = (path: string): boolean =>
      isTaskFile(path) || (configuresRunner(path) && !Object.hasOwn(solution ?? {}, path));
    const undone = change.files.filter((path) => isTest(path) || steers(path));
    const { failure, passed, notRun } = await this.run(hidden, await this.compose(change, undone, hidden.files));
    if (!failure) return { outcome: 'pass', detail: `The hidden tests pass${passed > 0 ? ` (${passed} tests)` : ''}.` };
    if (!solution) return { outcome: notRun ? 'error' : 'fail', detail: failure };

    const control = await this.run(hidden, await this.compose(change, change.files, { ...solution, ...hidden.files }));
    if (!control.failure) return { outcome: 'fail', detail: failure };
    return { outcome: 'error', detail: `The case's own solution does not pass on this machine. ${control.failure}` };
  }

  /** The commands on the base, with these files laid over it. */
  async runOnBase(commands: string[], files: Files): Promise<TestRun> {
    if (Object.keys(files).length === 0) return this.run({ commands }, undefined);
    const unchanged = await this.inWorkspace(undefined, (workspace) =>
      workspace.snapshot('', undefined, { lock: false }),
    );
    return this.run({ commands }, await this.compose(unchanged, [], files));
  }

  private compose(change: Change, undone: readonly string[], files: Files): Promise<Change> {
    const restorations = [
      ...undone.filter((path) => !Object.hasOwn(files, path)).map((path) => ({ path })),
      ...Object.entries(files).map(([path, text]) => ({ path, text })),
    ];
    return this.workspaces.compose(this.environment.source, change, restorations);
  }

  private async run(
    { commands, passing = 0 }: Omit<HiddenTests, 'files'>,
    change: Change | undefined,
  ): Promise<TestRun> {
    try {
      const result = await this.inWorkspace(change, (workspace) => this.runEach(workspace, commands));
      if (result.failure || result.passed >= passing) return result;
      return { ...result, failure: `Only ${result.passed} of ${passing} tests were reported as passed.` };
    } catch (error) {
      if (error instanceof ChangeBreaksSetupError) return { passed: 0, failure: error.message };
      throw error;
    }
  }

  private async runEach(workspace: Workspace, commands: readonly string[]): Promise<TestRun> {
    let passed = 0;
    for (const command of commands) {
      const { exitCode, stdout, stderr, timedOut } = await workspace.exec({
        argv: strictShell(verbosely(command)),
        timeoutMs: this.environment.timeoutMs,
        maxOutputBytes: MAX_OUTPUT_BYTES,
        signal: this.signal,
        withServices: true,
      });
      this.signal.throwIfAborted();
      passed += countPassed(stdout);
      if (exitCode === 0) continue;
      const end = timedOut ? 'ran out of time' : `ended with exit code ${exitCode}`;
      const failure = `\`${command}\` ${end}.\n${(stdout + stderr).slice(-QUOTED_CHARACTERS).trim()}`;
      return { passed, failure, notRun: NOT_RUN.includes(exitCode) };
    }
    return { passed };
  }

  private async inWorkspace<T>(change: Change | undefined, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const workspace = await this.workspaces.open({ environment: this.environment, change, signal: this.signal });
    return work(workspace).finally(() => workspace.close());
  }
}

/** Tests make a case only if they tell a fix from none. Gives how many must pass, or why they will not do. */
export async function proveTests(
  runner: Pick<TestRunner, 'runOnBase'>,
  { commands, files }: HiddenTests,
  solution: Files | undefined,
): Promise<{ passing?: number } | { refusal: string }> {
  const before = await runner.runOnBase(commands, files);
  if (!before.failure) return { refusal: 'The tests pass without the fix.' };
  if (before.notRun) return { refusal: `The tests cannot be run: ${before.failure}` };
  // Any right fix passes at least what passes without one.
  const least = { passing: before.passed || undefined };
  if (!solution) return least;
  const after = await runner.runOnBase(commands, { ...solution, ...files });
  if (after.failure) return { refusal: `The tests fail with the fix: ${after.failure}` };
  // Another right fix would not bring the tests that this one keeps among its code.
  if (Object.values(solution).some((text) => TESTS_AMONG_CODE.test(text))) return least;
  return { passing: after.passed || undefined };
}
