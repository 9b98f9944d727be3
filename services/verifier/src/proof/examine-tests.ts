import { canNarrow, type TestCase } from '@andon/ecosystems';
import { posix } from 'node:path';
import type { CheckRun } from '../checks';
import type { ChangeFacts } from '../verdict/change-facts';
import { failed, isPassed, testsOf, type CheckResult } from '../verdict/results';
import type { Findings } from '../verdict/verdict';
import type { Narrowing, Verification } from '../verification';
import { narrowingOf, newFilesOnly, ownTests } from './own-tests';
import { proveTests, type Proved } from './red-before-green';
import { durationOf, Trial } from './trial';
import { findUntested, hunksOf, sourceEdits, type Untested } from './untested';

const MOST_RELATED_TESTS = 50;

/** How good the change's tests are: the proof, and the hunks that they do not notice. It waits for `judged` only if it must. */
export async function examineTests(
  verification: Verification,
  facts: ChangeFacts,
  base: readonly CheckResult[],
  judged: Promise<Findings<CheckRun>>,
): Promise<Proved & Untested> {
  const candidates = sourceEdits(facts);
  const untestedBy = (trial: Trial): Promise<Untested> => findUntested(trial, candidates, durationOf(base));
  const both = async (trial: Trial): Promise<Proved & Untested> => {
    const [proved, untested] = await Promise.all([proveTests(trial, facts), untestedBy(trial)]);
    return { ...proved, ...untested };
  };
  const hasSource = facts.files.some(({ path }) => !facts.isTest(path));

  const early = hasSource ? newFilesOnly(base, facts) : undefined;
  const first = early && (await both(new Trial(verification, early, base)));
  const { comparisons } = await judged;
  const runs = comparisons.map(({ check }) => check);
  if (!runs.some(({ report }) => report)) return { proof: 'exit_code_only' };
  if (!hasSource) return { proof: 'only_tests', untested: [], untried: [] };

  async function byName(narrowing: Narrowing): Promise<Proved & Untested> {
    if (canNarrow(testsIn(narrowing))) return both(new Trial(verification, narrowing, runs));
    // Each run is then a whole suite, which only the proof is worth.
    const proved = await proveTests(new Trial(verification, narrowing, runs, runs), facts);
    return { ...proved, untested: [], untried: hunksOf(candidates) };
  }

  async function withoutOwnTests(): Promise<Proved & Untested> {
    const fixes = comparisons.some(
      ({ base, check, fixed }) => fixed.length > 0 || (base && failed(base) && !failed(check)),
    );
    const proof = fixes ? 'base_fails' : 'no_tests';
    const related = narrowingOf(comparisons, ({ check, fixed }) =>
      fixed.length > 0 ? fixed : relatedTests(check, facts),
    );
    if (candidates.length === 0 || related.size === 0 || !canNarrow(testsIn(related)))
      return { proof, untested: [], untried: hunksOf(candidates) };
    return { proof, ...(await untestedBy(new Trial(verification, related, runs))) };
  }

  const own = ownTests(comparisons, facts);
  const fixes = comparisons.some(({ fixed }) => fixed.length > 0);
  const withFixed = narrowingOf(comparisons, ({ check, fixed }) => [...(own.get(check.command)?.only ?? []), ...fixed]);
  let result: Proved & Untested;
  if (own.size === 0) result = await withoutOwnTests();
  else if (!first || first.proof === 'flaky') result = await byName(own);
  else result = first;
  // A test that the change turns green notices hunks as a new one does.
  if (own.size > 0 && fixes && result.untested?.length && canNarrow(testsIn(withFixed)))
    result = { ...result, ...(await untestedBy(new Trial(verification, withFixed, runs))) };
  return result;
}

const testsIn = (narrowing: Narrowing): TestCase[] => [...narrowing.values()].flatMap(({ only = [] }) => only);

/** A few tests that are named after the changed files. Failing that, any one shows whether the code still builds. */
function relatedTests(check: CheckResult, { files }: ChangeFacts): TestCase[] {
  const stems = files.map(({ path }) => posix.parse(path).name.toLowerCase());
  const green = testsOf(check).filter(isPassed);
  const related = green.filter(({ file, name }) => stems.some((stem) => (file ?? name).toLowerCase().includes(stem)));
  return related.length > 0 ? related.slice(0, MOST_RELATED_TESTS) : green.slice(0, 1);
}
