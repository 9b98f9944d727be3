import { mayIsolateTests } from '@andon/ecosystems';
import type { Restoration } from '@andon/git';
import { editsOf } from './proof/hunks';
import { runAndSettle, type Settled } from './settle';
import { countDeclared, type ChangeFacts, type FileVersions } from './verdict/change-facts';
import { compare } from './verdict/compare';
import { failed, sameCheck, testsOf, withTests, type CheckResult } from './verdict/results';
import { mayHoldTests } from './verdict/unrun-files';
import { inTime, type Variant, type Verification } from './verification';

const LEAVES_TRACES =
  /\b(write|append|copy)File|\b(cp|rm|rename|unlink|symlink|exec|spawn|fork)(Sync)?\(|execa|execFile/;

/**
 * Runs the change with the base's tests. Where each test file has a process of its own, the files that the change leaves
 * alone would only do again what they do in its own run, so the others are enough, as long as they pass.
 */
export async function runRestoredTests(
  verification: Verification,
  variant: Variant & { restorations: readonly Restoration[] },
  baseResults: Promise<readonly CheckResult[]>,
  facts: ChangeFacts,
): Promise<Settled> {
  const paths = new Set(variant.restorations.map(({ path }) => path));
  const files = facts.files.filter(({ path, previousPath }) => paths.has(path) || paths.has(previousPath));
  const hasServices = Object.keys(verification.job.run.settings.project.services ?? {}).length > 0;
  const mayNarrow = !hasServices && !facts.settings && files.every((file) => keepsToItself(file, facts));
  const some = mayNarrow ? await runOnly(verification, variant, await baseResults, files) : undefined;
  return some ?? runAndSettle(verification, variant, baseResults, facts);
}

/** A file of tests, and not a helper or data, whose new lines write no file and start no program. */
function keepsToItself(file: FileVersions, facts: ChangeFacts): boolean {
  const { path, previousPath, before, after, isBinary } = file;
  const declaresTests = [before, after].every((text) => text === undefined || countDeclared(path, text) > 0);
  return (
    !isBinary &&
    declaresTests &&
    [path, previousPath].every((each) => mayHoldTests(each, facts) && mayIsolateTests(each)) &&
    !editsOf(file).some(({ added }) => added.some((line) => LEAVES_TRACES.test(line)))
  );
}

async function runOnly(
  verification: Verification,
  variant: Variant,
  results: readonly CheckResult[],
  files: readonly FileVersions[],
): Promise<Settled | undefined> {
  const all = results.filter((check) => verification.commands.includes(check.command));
  const tests = all.flatMap(testsOf);
  const old = files.flatMap(({ before, previousPath }) => (before === undefined ? [] : previousPath));
  const isKnown = tests.length > 0 && old.every((path) => tests.some(({ file }) => file === path));
  if (!isKnown || !tests.every(({ isIsolated }) => isIsolated) || all.some(({ report }) => report?.isPartial))
    return undefined;

  const base = all
    .map((check) =>
      withTests(
        check,
        testsOf(check).filter(({ file = '' }) => old.includes(file)),
      ),
    )
    .filter((check) => testsOf(check).length > 0);
  const narrowing = new Map(base.map(({ command }) => [command, { onlyFiles: old }]));
  const ran = inTime(variant, await verification.runSome(variant, narrowing, all));
  const runs = ran.filter((run) => sameCheck(base, run));
  const isClean = ran.every((run) => {
    const comparison = compare(sameCheck(base, run), run, []);
    const isKnownToFail = !failed(run) || comparison.known.length > 0;
    return isKnownToFail && comparison.failing.length + comparison.lost.length + comparison.broken.length === 0;
  });
  // Narrowed, the same known failures may give another exit code.
  const asOwn = runs.map((run) => ({ ...run, exitCode: 0 }));
  return isClean && runs.length === base.length ? { base, runs: asOwn, notes: [] } : undefined;
}
