import type { TestCase, TestReport } from '@andon/ecosystems';
import type { Check } from '@andon/run';

/** What one verify command gave on one commit. */
export interface CheckResult extends Check {
  /** Unset where only the exit code is known. */
  report?: TestReport;
  /** The command gave no verdict of its own, so running it again would show nothing. */
  fault?: 'timeout' | 'setup';
  /** The ids of tests that were seen to vary on the base. They stand in the report as passed. */
  flakyTests?: string[];
  /** With its red tests left out, the command fails here and passes on the base. */
  hidesFailure?: boolean;
}

export const failed = (check: Check): boolean => check.exitCode !== 0;
export const isPassed = (test: TestCase): boolean => test.status === 'passed';
export const isRed = (test: TestCase): boolean => test.status === 'failed';

export const testsOf = (check: CheckResult | undefined): TestCase[] => check?.report?.tests ?? [];
export const brokenOf = (check: CheckResult | undefined): TestReport['broken'] => check?.report?.broken ?? [];

export const sameCheck = <T extends Check>(checks: readonly T[], { command }: Pick<Check, 'command'>): T | undefined =>
  checks.find((check) => check.command === command);

export const flakyOf = (check: CheckResult): TestCase[] =>
  testsOf(check).filter(({ id }) => check.flakyTests?.includes(id));

/** Whether the report gives a cause for an exit code other than 0. */
export const namesFailure = (check: CheckResult): boolean =>
  !check.fault && (testsOf(check).some(isRed) || brokenOf(check).length > 0 || flakyOf(check).length > 0);

export const withTests = <T extends CheckResult>(check: T, tests: TestCase[]): T =>
  check.report ? { ...check, report: { ...check.report, tests } } : check;
