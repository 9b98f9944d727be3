import { canNarrow, type TestCase } from '@andon/ecosystems';
import type { CheckRun } from './checks';
import { MOST_BASE_RUNS } from './flaky-checks';
import { pairTests, type Comparison } from './verdict/compare';
import { isPassed, isRed, testsOf, withTests } from './verdict/results';

/** Rounds after which a test that has not varied on either side is taken for steady, and the most for one that has. */
export const ROUNDS = { steady: 3, most: 12 };
const ROUNDS_OF_WHOLE_SUITES = { steady: 1, most: MOST_BASE_RUNS };
/** So many tests do not fail together by chance. */
const MOST_SUSPECTS = 25;
/** Not in a frame of the stack or a quoted line of source, where `setTimeout` may stand. */
const TOO_SLOW = /^(?![\s>]).*(timed? ?out|deadline|elapsed|too (slow|long))/im;
const MADE_FLAKY =
  'It passed when it was run again, and never failed on the base. So the change has made it flaky, or another test now disturbs it.';

/** Runs these tests of one check again, and gives what was reported. */
type Rerun = (tests: readonly TestCase[]) => Promise<readonly TestCase[]>;

interface Suspect {
  test: TestCase;
  old: TestCase;
  passes: number;
  fails: number;
  variesOnBase: boolean;
}

async function statusesOf(tests: readonly TestCase[], rerun: Rerun): Promise<Map<TestCase, TestCase['status']>> {
  const again = tests.length > 0 ? await rerun(tests) : [];
  return new Map([...pairTests(tests, again)].map(([now, test]) => [test, now.status]));
}

/** Judges each old test that is newly red by its own reruns. One that varies on the base too then stands as passed. */
export async function settleFlakyTests(
  { check, base, failing, pairs }: Comparison<CheckRun>,
  rerun: { change: Rerun; base: Rerun },
): Promise<CheckRun> {
  const suspects = failing.flatMap((test): Suspect[] => {
    const old = pairs.get(test);
    if (!old || !isPassed(old)) return [];
    return [{ test, old, passes: 0, fails: 0, variesOnBase: base?.flakyTests?.includes(old.id) ?? false }];
  });
  if (suspects.length === 0 || suspects.length > MOST_SUSPECTS || check.fault) return check;
  const isCheap = canNarrow(suspects.map(({ test }) => test));
  const { steady, most } = isCheap ? ROUNDS : ROUNDS_OF_WHOLE_SUITES;
  // Andon's own runs side by side can make a test miss its time limit.
  const mayBeLoad = ({ test, fails }: Suspect): boolean => isCheap && fails === 0 && TOO_SLOW.test(test.message ?? '');
  const isExcused = (suspect: Suspect): boolean =>
    suspect.variesOnBase ? suspect.passes > 0 : mayBeLoad(suspect) && suspect.passes >= steady;

  for (let round = 0; round < most; round++) {
    const open = suspects.filter(
      (each) => !isExcused(each) && (round < steady || each.passes > 0 || each.variesOnBase),
    );
    const here = open.filter((each) => each.passes === 0 || mayBeLoad(each));
    const there = open.filter((each) => !each.variesOnBase && (isCheap || each.passes > 0));
    const [now, before] = await Promise.all([
      statusesOf(
        here.map(({ test }) => test),
        rerun.change,
      ),
      statusesOf(
        there.map(({ old }) => old),
        rerun.base,
      ),
    ]);
    for (const suspect of here) suspect[now.get(suspect.test) === 'passed' ? 'passes' : 'fails']++;
    for (const suspect of there) suspect.variesOnBase = before.get(suspect.old) === 'failed';
  }

  const varying = new Set(suspects.filter(({ passes }) => passes > 0).map(({ test }) => test));
  const blamed = testsOf(check).map((test) =>
    varying.has(test) ? { ...test, message: `${MADE_FLAKY}\n${test.message ?? ''}` } : test,
  );
  return markFlaky(
    withTests(check, blamed),
    suspects.filter(isExcused).map(({ test }) => test),
  );
}

/** A test that was red on the base only by chance would else be free to break. */
export async function settleRedBase(check: CheckRun, rerun: Rerun): Promise<CheckRun> {
  let red = check.fault ? [] : testsOf(check).filter(isRed);
  const rounds = canNarrow(red) && red.length <= MOST_SUSPECTS ? ROUNDS.steady : 1;
  const flaky: TestCase[] = [];
  for (let round = 0; round < rounds; round++) {
    const statuses = await statusesOf(red, rerun);
    flaky.push(...red.filter((test) => statuses.get(test) === 'passed'));
    red = red.filter((test) => !flaky.includes(test));
  }
  return markFlaky(check, flaky);
}

function markFlaky(check: CheckRun, flaky: readonly TestCase[]): CheckRun {
  if (flaky.length === 0) return check;
  const flakyTests = flaky.map(({ id }) => id);
  const tests = testsOf(check).map((test): TestCase =>
    flakyTests.includes(test.id) ? { ...test, status: 'passed', message: undefined } : test,
  );
  return { ...withTests(check, tests), flakyTests };
}
