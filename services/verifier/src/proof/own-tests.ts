import { canNarrow, isSampleData, type TestCase } from '@andon/ecosystems';
import { declaresTest, type ChangeFacts, type FileVersions } from '../verdict/change-facts';
import type { Comparison } from '../verdict/compare';
import { mentions, stemOf } from '../verdict/names';
import { isPassed, testsOf, type CheckResult } from '../verdict/results';
import { mayHoldTests } from '../verdict/unrun-files';
import type { Narrowing } from '../verification';
import { editsOf, splitLines } from './hunks';

/** The files in which the change adds or alters tests, or their data. */
const filesWithTests = (facts: ChangeFacts): FileVersions[] =>
  facts.files.filter(
    (file) =>
      file.after !== undefined &&
      (facts.isTest(file.path) ||
        (!file.isBinary && editsOf(file).some(({ isTest, added }) => isTest && added.length > 0))),
  );

/** Where all the change's tests are in new files, they are known before any check has run. */
export function newFilesOnly(base: readonly CheckResult[], facts: ChangeFacts): Narrowing | undefined {
  const files = filesWithTests(facts);
  const [check, another] = base.filter(({ report }) => report);
  const isNew = ({ path, before }: FileVersions): boolean => before === undefined && mayHoldTests(path, facts);
  const tests = testsOf(check);
  if (!check || another || files.length === 0 || !files.every(isNew)) return undefined;
  if (tests.length === 0 || !tests.every(({ file }) => file) || !canNarrow(tests)) return undefined;
  return new Map([[check.command, { onlyFiles: files.map(({ path }) => path) }]]);
}

/** The tests that the change adds or alters, and that pass. */
export function ownTests(comparisons: readonly Comparison[], facts: ChangeFacts): Narrowing {
  const files = filesWithTests(facts).map((file) => ({ ...file, headings: headingsOf(file) }));
  const hasData = files.some(({ path }) => isSampleData(path) || !mayHoldTests(path, facts));
  const isIn = (test: TestCase, { path, after = '' }: FileVersions): boolean =>
    test.file === path || (!test.file && mentions(after, test));
  const pick = (isOwn: (test: TestCase, comparison: Comparison) => boolean): Narrowing =>
    narrowingOf(comparisons, (comparison) => testsOf(comparison.check).filter((test) => isOwn(test, comparison)));

  // Cases are often numbered by their place in a table, so a new row can take an old one's name.
  const grown = new Set(comparisons.flatMap(({ added }) => added.map(tableOf)));
  const edited = pick((test, { pairs }) =>
    pairs.has(test)
      ? files.some((file) => isIn(test, file) && (mentions(file.headings, test) || grown.has(tableOf(test))))
      : hasData || files.some((file) => isIn(test, file) || mentions(file.headings, test)),
  );
  // An edit outside any test, as to a table of cases or a snapshot, may concern every test of its file.
  return edited.size > 0
    ? edited
    : pick((test) => files.some((file) => isIn(test, file) || isNamedAfter(file.path, test)));
}

export function narrowingOf(
  comparisons: readonly Comparison[],
  pick: (comparison: Comparison) => TestCase[],
): Narrowing {
  const picked = comparisons.map((each) => [each.check.command, { only: pick(each).filter(isPassed) }] as const);
  return new Map(picked.filter(([, { only }]) => only.length > 0));
}

const tableOf = ({ file, name }: TestCase): string => `${file}\0${stemOf(name).replace(/\d+/g, '')}`;

const isNamedAfter = (path: string, { file }: TestCase): boolean =>
  !!file && path.includes(`/${file.split('/').at(-1)}.`);

/** The lines that open the tests in which the file is edited. A title or a function may stand on the line after. */
function headingsOf(file: FileVersions): string {
  if (file.isBinary) return '';
  const lines = splitLines(file.after);
  const starts = lines.flatMap((line, index) => (declaresTest(file.path, line) ? index : []));
  const opened = editsOf(file).flatMap(({ startLine, endLine }) => [
    ...starts.filter((index) => index < startLine).slice(-1),
    ...starts.filter((index) => index >= startLine && index < endLine),
  ]);
  return opened.flatMap((index) => lines.slice(index, index + 2)).join('');
}
