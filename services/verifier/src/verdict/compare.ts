import type { BrokenSuite, TestCase } from '@andon/ecosystems';
import type { FileVersions } from './change-facts';
import { groupBy } from './group-by';
import { steadyName } from './names';
import { brokenOf, failed, flakyOf, isPassed, isRed, namesFailure, testsOf, type CheckResult } from './results';

/** From here on, an exit code is the shell's or a signal's, and not a runner's. */
const FIRST_SHELL_CODE = 126;

/** One check against the same check on the base, before the plan has a say. */
export interface Comparison<T extends CheckResult = CheckResult> {
  check: T;
  base: CheckResult | undefined;
  /** Each test that both have, from the check's to the base's. */
  pairs: ReadonlyMap<TestCase, TestCase>;
  /** Red, and not on the base. */
  failing: TestCase[];
  /** The base's green tests that were skipped or did not run. */
  lost: TestCase[];
  broken: BrokenSuite[];
  known: (TestCase | BrokenSuite)[];
  fixed: TestCase[];
  added: TestCase[];
  /** The check ended badly or early, and no test that it names accounts for that. */
  isUnexplained: boolean;
}

export function compare<T extends CheckResult>(
  base: CheckResult | undefined,
  check: T,
  files: readonly FileVersions[],
): Comparison<T> {
  const pairs = pairTests(testsOf(base), testsOf(check), files);
  const wasBroken = new Set(brokenOf(base).map(({ file, name }) => file ?? name));
  const touched = new Set(files.map(({ path }) => path));
  const isKnown = (test: TestCase): boolean => {
    const old = pairs.get(test);
    return old ? isRed(old) : !!test.file && wasBroken.has(test.file) && !touched.has(test.file);
  };
  const red = testsOf(check).filter(isRed);
  const failing = red.filter((test) => !isKnown(test));
  const broken = brokenOf(check).filter(({ file, name }) => !wasBroken.has(file ?? name));
  return {
    ...{ check, base, pairs, failing, broken },
    lost: lostTests(testsOf(base), pairs),
    known: [...red.filter(isKnown), ...brokenOf(check).filter((suite) => !broken.includes(suite))],
    fixed: testsOf(check).filter((test) => isPassed(test) && pairs.get(test)?.status === 'failed'),
    added: testsOf(check).filter((test) => test.status !== 'skipped' && !pairs.has(test)),
    isUnexplained: !!check.fault || (failing.length + broken.length === 0 && !isExplainedByBase(base, check)),
  };
}

/** Whether the check fails by itself, whatever the plan says. */
export const isRedder = ({ failing, broken, isUnexplained }: Comparison): boolean =>
  failing.length + broken.length > 0 || isUnexplained;

function lostTests(before: readonly TestCase[], pairs: Comparison['pairs']): TestCase[] {
  const ran = new Set([...pairs].flatMap(([test, old]) => (test.status === 'skipped' ? [] : old)));
  return before.filter((test) => isPassed(test) && !ran.has(test));
}

function isExplainedByBase(base: CheckResult | undefined, check: CheckResult): boolean {
  if (check.report?.isPartial && !base?.report?.isPartial && flakyOf(check).length === 0) return false;
  if (!failed(check)) return true;
  if (!namesFailure(check) || check.hidesFailure) return false;
  if (check.exitCode === base?.exitCode) return true;
  // Some runners exit with the number of their failures.
  const count = (result: CheckResult | undefined): number => testsOf(result).filter(isRed).length;
  const flaked = flakyOf(check).length > 0 || !!base?.flakyTests?.length;
  return check.exitCode < FIRST_SHELL_CODE && (flaked || count(check) !== count(base));
}

/** By id, then by name in a file that has moved, then by the steady part of a name in a file that is as it was. */
export function pairTests(
  before: readonly TestCase[],
  now: readonly TestCase[],
  files: readonly FileVersions[] = [],
): Map<TestCase, TestCase> {
  const origins = new Map(files.map(({ path, previousPath }) => [path, previousPath]));
  const keys: ((test: TestCase) => string)[] = [
    ({ id }) => id,
    ({ id, file, name }) => (file ? `${origins.get(file) ?? file}\0${name}` : id),
    ({ id, file = '', name }) => (origins.has(file) || steadyName(name) === name ? id : `${file}\0${steadyName(name)}`),
  ];
  const pairs = new Map<TestCase, TestCase>();
  for (const keyOf of keys) {
    const taken = new Set(pairs.values());
    const free = groupBy(before.filter((test) => !taken.has(test)).reverse(), keyOf);
    for (const test of now) {
      const old = pairs.has(test) ? undefined : free.get(keyOf(test))?.pop();
      if (old) pairs.set(test, old);
    }
  }
  return pairs;
}
