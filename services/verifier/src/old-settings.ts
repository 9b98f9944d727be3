import type { CheckRun } from './checks';
import type { ChangeFacts } from './verdict/change-facts';
import { compare, isRedder } from './verdict/compare';
import { sameCheck, testsOf, type CheckResult } from './verdict/results';
import { mayHoldTests } from './verdict/unrun-files';
import { inTime, type Variant, type Verification } from './verification';

/** Whether the files of tests that the change touches pass on this variant. If not, only the whole suite can tell why. */
export async function ownTestsPass(
  verification: Verification,
  variant: Variant,
  { base, runs }: { base: readonly CheckResult[]; runs: readonly CheckRun[] },
  facts: ChangeFacts,
): Promise<boolean> {
  const onlyFiles = facts.files.flatMap(({ path, after }) => (facts.isTest(path) && after !== undefined ? path : []));
  if (onlyFiles.length === 0 || !onlyFiles.every((path) => mayHoldTests(path, facts))) return false;
  const narrowing = new Map(runs.map(({ command }) => [command, { onlyFiles }]));
  const ran = inTime(variant, await verification.runSome(variant, narrowing, runs));
  // A narrowed run that reached none of a file's tests says nothing about it.
  const reached = new Set(ran.flatMap(testsOf).map(({ file }) => file));
  if (ran.some(({ report }) => report) && !onlyFiles.every((path) => reached.has(path))) return false;
  return !ran.some((run) => isRedder(compare(sameCheck(base, run), run, [])));
}
