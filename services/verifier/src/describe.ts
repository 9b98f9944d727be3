import { describeFailures as describeByName, type BrokenSuite, type TestCase } from '@andon/ecosystems';
import type { Check } from '@andon/run';
import { describeCommands, excerpt } from '@andon/step';
import type { CheckRun } from './checks';
import { failed, isPassed, testsOf, type CheckResult } from './verdict/results';

const OUTPUT_CHARACTERS = 24_000;

export const describeFailures = (failures: readonly (TestCase | BrokenSuite)[], word?: string): string[] =>
  describeByName(failures, excerpt, word);

/** A check costs a count. Its output is given only where `needsOutput`, because no test's message tells the cause. */
export function describeChecks(runs: readonly CheckRun[], needsOutput: (run: CheckRun) => boolean): string {
  const counts = (run: CheckRun): string =>
    run.report
      ? `${testsOf(run).filter(isPassed).length} of ${testsOf(run).length} tests passed.`
      : 'It names no tests.';
  const texts = runs.map((run) => ({
    ...run,
    output: needsOutput(run) ? excerpt(run.output, OUTPUT_CHARACTERS) : counts(run),
  }));
  return describeCommands(texts);
}

export const recordOf = (check: CheckResult, isTolerated: boolean): Check => ({
  command: check.command,
  exitCode: check.exitCode,
  durationMs: check.durationMs,
  flaky: check.flaky,
  tests: check.report?.tests.length,
  tolerated: (failed(check) && isTolerated) || undefined,
});
