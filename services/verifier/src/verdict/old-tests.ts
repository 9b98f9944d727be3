import { isSourceFile, type TestCase } from '@andon/ecosystems';
import { posix } from 'node:path';
import { countDeclared, homesOf, isExplained, type ChangeFacts, type FileVersions } from './change-facts';
import { pairTests, type Comparison } from './compare';
import { isRed, testsOf } from './results';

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
  mustPass: readonly TestCase[],
): OldTests {
  const touched = facts.files.filter(({ path, previousPath }) => facts.isTest(path) || facts.isTest(previousPath));
  const altered = touched.filter(({ before, previousPath }) => before !== undefined && facts.isTest(previousPath));
  const hasLeave = (file: FileVersions): boolean => isExplained(file, facts) && !skipping.includes(file.path);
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
  const failing = [...new Set([...broke, ...pairTests(mustPass, red).keys()])];
  const refused = failing.filter((test) => !suspectsOf(test).some(hasLeave));
  const hadNoTests = ({ base }: Comparison): boolean => base?.report?.tests.length === 0;
  const vague = comparisons.filter((each) => (each.isUnexplained || each.broken.length > 0) && !hadNoTests(each));
  const unexplained = [
    ...refused.flatMap(suspectsOf),
    ...(vague.length > 0 ? (altered.length > 0 ? altered : touched).filter((file) => !hasLeave(file)) : []),
  ];
  return {
    excused: failing.filter((test) => !refused.includes(test)),
    refused,
    vague,
    unexplained: [...new Set(unexplained.map(({ previousPath }) => previousPath))],
  };
}
