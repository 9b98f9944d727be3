import { isSourceFile, type TestCase } from '@andon/ecosystems';
import { posix } from 'node:path';
import { countDeclared, homesOf, isExplained, type ChangeFacts, type FileVersions } from './change-facts';
import { pairTests, type Comparison } from './compare';
import { brokenOf, isRed, testsOf } from './results';
import type { Findings } from './verdict';

/** The base's own tests on the new code. */
export interface OldTests {
  /** Green on the base and red now, with the plan's leave and without it. */
  excused: TestCase[];
  refused: TestCase[];
  /** The checks that fail without naming a test. */
  vague: Comparison[];
  /** Files for which the plan should have given a reason. */
  unexplained: string[];
}

/** `skipping` lists the files with a new skip that the plan does not ask for. No refactor needs one. */
export function judgeOldTests(
  comparisons: readonly Comparison[],
  facts: ChangeFacts,
  skipping: readonly string[],
  { comparisons: own, mustPass }: Findings,
): OldTests {
  const touched = facts.files.filter(({ path, previousPath }) => facts.isTest(path) || facts.isTest(previousPath));
  const altered = touched.filter(({ before, previousPath }) => before !== undefined && facts.isTest(previousPath));
  const hasLeave = (file: FileVersions): boolean => isExplained(file, facts) && !skipping.includes(file.path);
  const isPlanned = ({ file }: Pick<TestCase, 'file'>): boolean =>
    !!file && facts.explained.includes(file) && !skipping.includes(file);
  const isAltered = ({ file }: Pick<TestCase, 'file'>): boolean =>
    altered.some(({ previousPath }) => previousPath === file);
  const withTests = new Set(comparisons.flatMap(({ base }) => testsOf(base).flatMap(({ file }) => file ?? [])));
  const isSupport = ({ previousPath, before }: FileVersions): boolean =>
    withTests.size > 0 ? !withTests.has(previousPath) : countDeclared(previousPath, before) === 0;

  /** A test's own file, or else what it may read: a helper, a snapshot, new data, or a file that it names. */
  function suspectsOf(test: TestCase): FileVersions[] {
    const homes = homesOf(test, facts).filter((file) => altered.includes(file));
    if (homes.length > 0) return homes;
    const text = facts.baseTexts.get(test.file ?? '') ?? '';
    return touched.filter((file) =>
      altered.includes(file)
        ? isSupport(file) || text.includes(posix.parse(file.previousPath).name)
        : !isSourceFile(file.path) || test.message?.includes(posix.basename(file.path)),
    );
  }

  // One that the base does not have was made from the new source, and the change's own run has judged it.
  const broke = comparisons.flatMap(({ failing, pairs }) => failing.filter((test) => pairs.has(test)));
  // Or the change could meet `mustPass` by rewriting the test.
  const red = comparisons.flatMap(({ check }) => testsOf(check).filter(isRed));
  const broken = comparisons.flatMap(({ check }) => brokenOf(check)).filter(isAltered);
  const unloaded = mustPass.met.flatMap((test) => {
    const suite = broken.find(({ file }) => file === test.file);
    return suite ? { ...test, message: suite.message } : [];
  });
  const failing = [...new Set([...broke, ...pairTests(mustPass.met, red).keys(), ...unloaded])];
  // A step for the test's own file covers its snapshot too.
  const refused = failing.filter((test) => !suspectsOf(test).some((file) => hasLeave(file) || isPlanned(test)));

  const hadNoTests = ({ base }: Comparison): boolean => base?.report?.tests.length === 0;
  const reported = new Set(own.flatMap(({ check }) => testsOf(check).map(({ file }) => file)));
  // Every test that was put back has its result, so the exit code is about something else, such as coverage.
  const namesAll = ({ check, broken, lost }: Comparison): boolean =>
    check.report?.isPartial === false &&
    broken.length + lost.length === 0 &&
    touched.every(({ path }) => reported.has(path));
  const vague = comparisons.filter(
    (each) => (each.isUnexplained || each.broken.length > 0) && !hadNoTests(each) && !namesAll(each),
  );
  // Where only planned files went without a result, as when a feature goes, nothing is hidden in the others.
  const mayHideMore = ({ isUnexplained, broken, lost }: Comparison): boolean =>
    isUnexplained || ![...broken, ...lost].every((each) => isAltered(each) && isPlanned(each));
  const unexplained = [
    ...refused.flatMap(suspectsOf),
    ...(vague.some(mayHideMore) ? (altered.length > 0 ? altered : touched).filter((file) => !hasLeave(file)) : []),
  ];
  return {
    excused: failing.filter((test) => !refused.includes(test)),
    refused,
    vague,
    unexplained: [...new Set(unexplained.map(({ previousPath }) => previousPath))],
  };
}
