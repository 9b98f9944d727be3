import { BUILD_FAILURE } from '@andon/ecosystems';
import type { PathTest } from '@andon/guards';
import { baseChecksOf, type Check, type Proof } from '@andon/run';
import { allPass, durationOf, failed, type CheckRun } from './checks';
import type { Verification } from './verification';

const SHORTEST_TIMEOUT_MS = 60_000;

export const PROOF_NOTES: Record<Proof, string> = {
  proved: "proved. The base passes, the base with only the change's tests fails, and the change passes.",
  build_failure:
    'not proved. Without the change its tests fail, but seemingly because they cannot be built or cannot import what they test.',
  passes_without: "not proved. The change's tests pass without the rest of the change.",
  timed_out: 'not proved. Without the rest of the change its tests did not end.',
  no_tests: 'not tried. The change adds or alters no test file.',
  only_tests: 'not tried. The change holds nothing but tests.',
  base_fails: 'not tried. The checks already fail on the base, and pass with the change.',
  flaky: 'not tried. A check is flaky, so its failure would prove nothing.',
  exit_code_only: 'not proved. No check names its tests, so only exit codes are known.',
};

export interface ChangedPaths {
  all: readonly string[];
  /** Those that the change leaves in place. */
  present: readonly string[];
  isTest: PathTest;
}

/** Whether the change's tests would have caught the fault. It informs the gate and people, and stops nothing. */
export async function proveTests(
  verification: Verification,
  paths: ChangedPaths,
  green: readonly Check[],
): Promise<Proof> {
  const base = baseChecksOf(verification.job.run).filter((check) => verification.commands.includes(check.command));
  const rest = paths.all.filter((path) => !paths.isTest(path));
  if (!allPass(base)) return 'base_fails';
  if (!paths.present.some((path) => paths.isTest(path))) return 'no_tests';
  if (rest.length === 0) return 'only_tests';
  if ([...base, ...green].some((check) => check.flaky)) return 'flaky';

  // The fault may be a loop that never ends.
  const timeoutMs = Math.max(SHORTEST_TIMEOUT_MS, 5 * durationOf(green));
  const restorations = rest.map((path) => ({ path }));
  return classifyFailures(await verification.runOnce("The base with only the change's tests", restorations, timeoutMs));
}

export function classifyFailures(runs: readonly CheckRun[]): Proof {
  const failures = runs.filter(failed);
  if (failures.length === 0) return 'passes_without';
  // Once one command cannot build the tests, another's failure may be a linter's word on the same gap.
  if (failures.some((run) => run.fault === 'setup' || BUILD_FAILURE.test(run.output))) return 'build_failure';
  return failures.every((run) => run.fault) ? 'timed_out' : 'proved';
}
