import { isSampleData, isSourceFile, USUAL_TEST_PATTERNS, type TestCase } from '@andon/ecosystems';
import { posix } from 'node:path';
import { countDeclared, type ChangeFacts, type FileVersions } from './change-facts';
import type { Comparison } from './compare';
import { mentions } from './names';
import { isPassed, testsOf } from './results';

/** Names of files that others include, unless they are named as the tests of such code. */
const HELPER = /(^|[/._-])(helpers?|utils?|support|shared|common|mixins?|mocks?|templates?|examples?|samples?)[/._]/i;
const NAMED_AS_TEST = /(^|\/)test_[^/]*$|[._](test|spec)\.\w+$/;

/** Files that are copied, or that another kind of tool reads. */
const NOT_RUN_ITSELF =
  /(^|\/)(templates?|examples?|samples?)\/|(^|[/._-])(e2e|bench(es|marks?)?|test-d|tst)[/._-]|\btyp(es?|ings?)\b.*\.[cm]?tsx?$/i;

/** Tests that are built or loaded only with some tag, feature or package. */
const CONDITIONAL = /^\/\/go:build |#!?\[cfg\((?!test\))|importorskip/m;

/** Whether the file is one that a runner could be given. */
export const mayHoldTests = (path: string, { isTest }: ChangeFacts): boolean =>
  isTest(path) && isSourceFile(path) && !isSampleData(path);

/** As `.e2e.test.js` is a kind. */
const kindOf = (path: string): string => posix.basename(path).replace(/^[^.]*/, '');

/**
 * Files to which the change adds tests, and of which no check reports any. `unrun` fails the change. For `unchecked`
 * there is a reason, such as that no check runs the base's files of that kind either.
 */
export function findUnrunFiles(
  comparisons: readonly Comparison[],
  facts: ChangeFacts,
): { unrun: string[]; unchecked: string[] } {
  const reports = comparisons.flatMap(({ check }) => check.report ?? []);
  if (reports.length === 0) return { unrun: [], unchecked: [] };
  const tests = reports.flatMap((report) => report.tests);
  const fresh = comparisons.flatMap(({ check, pairs }) => testsOf(check).filter((test) => !pairs.has(test)));
  const ran = new Set(tests.flatMap(({ file }) => file ?? []));
  const ranOnBase = new Set(comparisons.flatMap(({ base }) => testsOf(base).flatMap(({ file }) => file ?? [])));
  const isHomeless = (test: TestCase): boolean =>
    !test.file && !facts.files.some(({ after = '' }) => mentions(after, test));

  // A test may be reported under the file that includes its own, or under none.
  const isRun = ({ path, after = '' }: FileVersions): boolean =>
    ran.has(path) || fresh.some((test) => mentions(after, test) || isHomeless(test));

  function hasReason({ path, previousPath, before, after = '' }: FileVersions): boolean {
    if (HELPER.test(path) && !NAMED_AS_TEST.test(path)) return true;
    if (NOT_RUN_ITSELF.test(path) || USUAL_TEST_PATTERNS.skip.test(after) || CONDITIONAL.test(after)) return true;
    // The project leaves this very file out. That is no excuse if the change has no other test.
    const wasLeftOut = ranOnBase.size > 0 && !ranOnBase.has(previousPath) && countDeclared(previousPath, before) > 0;
    if (wasLeftOut && fresh.some(isPassed)) return true;
    const isOtherLanguage = ![...ran].some((file) => posix.extname(file) === posix.extname(path));
    if (isOtherLanguage && reports.length < comparisons.length) return true;
    const peers = peersOf(path, facts);
    return ranOnBase.size > 0 && peers.length > 0 && !peers.some((peer) => ranOnBase.has(peer));
  }

  const missed = facts.files
    .filter(
      ({ path, before, after }) =>
        mayHoldTests(path, facts) && countDeclared(path, after) > countDeclared(path, before),
    )
    .filter((file) => !isRun(file));
  const paths = (wanted: boolean): string[] =>
    missed.filter((file) => hasReason(file) === wanted).map(({ path }) => path);
  return { unrun: paths(false), unchecked: paths(true) };
}

/** The base's test files of the same kind, in the nearest folder that has any. */
function peersOf(path: string, facts: ChangeFacts): string[] {
  const alike = facts.basePaths.filter(
    (peer) => kindOf(peer) === kindOf(path) && mayHoldTests(peer, facts) && !/^_/.test(posix.basename(peer)),
  );
  for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
    const inside = alike.filter((peer) => peer.startsWith(`${folder}/`));
    if (inside.length > 0) return inside;
  }
  return alike;
}
