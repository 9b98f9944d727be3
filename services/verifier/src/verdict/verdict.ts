import { labelOf, type BrokenSuite, type TestCase } from '@andon/ecosystems';
import { listPaths } from '@andon/guards';
import { MOST_TESTS_NAMED, type TestSummary } from '@andon/run';
import type { ChangeFacts } from './change-facts';
import { compare, isRedder, type Comparison } from './compare';
import { fatesOf, type Fate } from './losses';
import { holdToMustPass, type MustPass } from './must-pass';
import { brokenOf, failed, flakyOf, isPassed, namesFailure, sameCheck, testsOf, type CheckResult } from './results';
import { findUnrunFiles } from './unrun-files';

export interface Results<T extends CheckResult> {
  base: readonly CheckResult[];
  change: readonly T[];
  /** The change with the base's tests and settings, if it touches them. */
  withBaseTests?: readonly CheckResult[];
}

/** What the results say about a change. */
export interface Findings<T extends CheckResult = CheckResult> extends Record<Fate, TestCase[]> {
  comparisons: Comparison<T>[];
  failing: TestCase[];
  broken: BrokenSuite[];
  /** Files of new tests that no check runs, without a reason and with one. */
  unrun: string[];
  unchecked: string[];
  mustPass: MustPass;
}

export function judge<T extends CheckResult>(results: Results<T>, facts: ChangeFacts): Findings<T> {
  const comparisons = results.change.map((check) => compare(sameCheck(results.base, check), check, facts.files));
  const fates = comparisons.flatMap((own) => {
    const other = sameCheck(results.withBaseTests ?? [], own.check);
    return [...fatesOf(own, other && compare(own.base, other, []), facts)];
  });
  const withFate = (wanted: Fate): TestCase[] => fates.flatMap(([test, fate]) => (fate === wanted ? test : []));
  return {
    comparisons,
    failing: comparisons.flatMap(({ failing }) => failing),
    broken: comparisons.flatMap(({ broken }) => broken),
    ...{ lost: withFate('lost'), removed: withFate('removed'), replaced: withFate('replaced') },
    ...findUnrunFiles(comparisons, facts),
    mustPass: holdToMustPass(facts.mustPass, comparisons),
  };
}

export const listTests = (tests: readonly (TestCase | BrokenSuite)[]): string => listPaths(tests.map(labelOf));
const countTests = ({ length }: readonly unknown[]): string => `${length} test${length === 1 ? '' : 's'}`;
export const nameExit = ({ command, exitCode }: CheckResult): string =>
  `\`${command}\` ended with exit code ${exitCode}`;

/** Why the change goes back to the writer. */
export function failureOf(findings: Findings): string | undefined {
  const { comparisons, failing, broken, lost, unrun, mustPass } = findings;
  // What a crash or a failed build kept from running needs no word of its own.
  const hasCause = broken.length > 0 || comparisons.some(({ check }) => failed(check) && !check.report);
  const sentences = [
    comparisons.length === 0 && 'No check ran.',
    failing.length > 0 && `${countTests(failing)} failed: ${listTests(failing)}.`,
    broken.length > 0 && `These could not be built or loaded, or ended early: ${listTests(broken)}.`,
    ...comparisons.filter(({ isUnexplained }) => isUnexplained).map(describeEnd),
    ...mustPass.unmet,
    lost.length > 0 &&
      !hasCause &&
      `${countTests(lost)} passed on the base and did not run now: ${listTests(lost)}. ` +
        'If that is meant, answer needs_files and name their files, so that the planner decides.',
    unrun.length > 0 &&
      !hasCause &&
      `No check runs the new tests in ${listPaths(unrun)}. Put them where the verify commands find them.`,
  ].filter((sentence) => sentence !== false);
  if (sentences.length > 0) return sentences.join(' ');
  return noTestPassed(comparisons)
    ? 'No test passed: the runner found none, or skipped them all. Add a test that the verify commands run.'
    : undefined;
}

function describeEnd({ check }: Comparison): string {
  if (!failed(check)) return `\`${check.command}\` stopped before the end of its tests.`;
  return `${nameExit(check)}${namesFailure(check) ? ", which the base's red tests do not explain" : ''}.`;
}

function noTestPassed(comparisons: readonly Comparison[]): boolean {
  const named = comparisons.filter(({ check }) => check.report);
  return named.length > 0 && !named.some(({ check }) => testsOf(check).some(isPassed));
}

/** Checks that fail with and without the change, where no name tells whether that is for the same reason. */
export function blindChecks({ comparisons, mustPass }: Findings): CheckResult[] {
  const isEmpty = (check: CheckResult): boolean => testsOf(check).length + brokenOf(check).length === 0;
  const isBlind = (comparison: Comparison): boolean => {
    const { base, check } = comparison;
    if (!base || !failed(base) || !failed(check)) return false;
    if (namesFailure(base))
      return !isRedder(comparison) && mustPass.unmet.length === 0 && !testsOf(check).some(isPassed);
    // A runner that fails for want of tests has hidden none.
    return !(base.report && !base.fault && isEmpty(base) && !isEmpty(check));
  };
  return comparisons.filter(isBlind).map(({ check }) => check);
}

/** `more` holds what other runs than the change's own have shown. */
export function summarise(
  {
    comparisons,
    failing,
    broken,
    lost,
    removed,
  }: Pick<Findings, 'comparisons' | 'failing' | 'broken' | 'lost' | 'removed'>,
  more: Partial<Record<'failing' | 'removed' | 'proving' | 'flaky', readonly TestCase[]>> = {},
): TestSummary | undefined {
  if (!comparisons.some(({ check, base }) => check.report ?? base?.report)) return undefined;
  let omitted = 0;
  const names = (...lists: (readonly (TestCase | BrokenSuite)[] | undefined)[]): string[] => {
    const all = [...new Set(lists.flatMap((list) => list ?? []).map(labelOf))];
    omitted += Math.max(0, all.length - MOST_TESTS_NAMED);
    return all.slice(0, MOST_TESTS_NAMED);
  };
  const each = <T>(pick: (comparison: Comparison) => T[]): T[] => comparisons.flatMap(pick);
  const tests = each(({ check }) => testsOf(check));
  const against = [...failing, ...broken, ...(more.failing ?? []), ...lost];
  const summary = {
    passed: tests.filter(isPassed).length,
    failed: new Set(against.map(labelOf)).size,
    skipped: tests.filter(({ status }) => status === 'skipped').length,
    added: each(({ added }) => added).length,
    knownFailing: names(each(({ known }) => known)),
    flaky: names(
      each(({ check }) => flakyOf(check)),
      more.flaky,
    ),
    failing: names(against),
    fixed: names(each(({ fixed }) => fixed)),
    removed: names(removed, more.removed),
    proving: names(more.proving),
  };
  return omitted > 0 ? { ...summary, omitted } : summary;
}

export function summariseBase(checks: readonly CheckResult[]): TestSummary | undefined {
  const comparisons = checks.map((check) => compare(check, check, []));
  return summarise({ comparisons, failing: [], broken: [], lost: [], removed: [] });
}
