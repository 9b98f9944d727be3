import { canNarrow, type TestCase } from '@andon/ecosystems';
import type { CheckRun, Selection } from './checks';
import type { ChangeFacts } from './verdict/change-facts';
import { isRedder, pairTests, type Comparison } from './verdict/compare';
import {
  brokenOf,
  failed,
  isPassed,
  isRed,
  namesFailure,
  testsOf,
  withTests,
  type CheckResult,
} from './verdict/results';
import { mayHoldTests } from './verdict/unrun-files';

const MOST_ROUNDS = 3;

type Wanted = Omit<Selection, 'entry'>;
export type Probe = (side: 'base' | 'change', wanted: Wanted) => Promise<CheckRun | undefined>;

export interface Uncovered {
  base: CheckResult | undefined;
  check: CheckRun;
  /** What still did not run. */
  notes: string[];
}

/**
 * A tolerated failure can keep other things from running: the rest of the suite, or a linter or runner after `&&`. So the
 * check runs again without its red tests, and what fails then is compared with the base under the same narrowing.
 */
export async function lookBehindFailures(
  comparison: Comparison<CheckRun>,
  facts: ChangeFacts,
  probe: Probe,
): Promise<Uncovered> {
  let { base, check } = comparison;
  if (!failed(check) || isRedder(comparison)) return { base, check, notes: [] };
  const { command } = check;
  const unrun = (what: string): string => `\`${command}\` has tolerated failures. ${what}`;
  const isPartial = check.report?.isPartial ?? false;
  const notes = isPartial ? [unrun('Its runner stops at one, so the tests behind it may not have run.')] : [];
  const unknown = unrun('If it does more after its tests, that is not known to pass.');
  if (!canNarrow([...testsOf(check), ...brokenOf(check)])) return { base, check, notes: [...notes, unknown] };

  let reachedEnd = false;
  async function look(wanted: Wanted): Promise<void> {
    const now = await probe('change', wanted);
    if (!now) return;
    reachedEnd ||= !failed(now);
    const onlyFiles = wanted.onlyFiles?.filter((path) => facts.basePaths.includes(path));
    const hasNews =
      failed(now) || brokenOf(now).length > 0 || testsOf(withMore(check, now)).length > testsOf(check).length;
    const before = hasNews && onlyFiles?.length !== 0 ? await probe('base', { ...wanted, onlyFiles }) : undefined;
    if (base && before) base = withMore(base, before);
    check = withMore(check, now);
    if (failed(now) && !namesFailure(now) && before && !failed(before))
      check = { ...check, hidesFailure: true, output: now.output };
  }

  if (isPartial && comparison.lost.length > 0) await look({ only: comparison.lost });
  for (let round = 0, left = Infinity; round < MOST_ROUNDS && (round === 0 || !reachedEnd); round++) {
    const onlyFiles = unreachedFiles(check, facts);
    if (onlyFiles.length === 0 || onlyFiles.length === left) break;
    left = onlyFiles.length;
    await look({ onlyFiles });
  }
  const green = reachedEnd ? undefined : greenTestOf(check);
  if (green) await look({ only: [green] });
  return { base, check, notes: reachedEnd || check.hidesFailure ? notes : [...notes, unknown] };
}

/** A base that stopped at a failure says nothing of the tests behind it. Those that are red now may have been so before. */
export async function reachOnBase(
  { base, failing, pairs }: Comparison,
  { basePaths }: ChangeFacts,
  probe: Probe,
): Promise<CheckResult | undefined> {
  const only = failing.filter((test) => !pairs.has(test) && (!test.file || basePaths.includes(test.file)));
  // A runner that ended well may still have kept the next one from starting.
  if (!base?.report || !(base.report.isPartial || failed(base)) || !canNarrow(only)) return base;
  const before = await probe('base', { only });
  return before ? withMore(base, before) : base;
}

/** Adds the tests that only the probe reached. Those that it left out may be reported as skipped. */
function withMore<T extends CheckResult>(check: T, probe: CheckResult): T {
  const ran = testsOf(probe).filter(({ status }) => status !== 'skipped');
  const pairs = pairTests(testsOf(check), ran);
  const more = ran.filter((test) => (pairs.get(test)?.status ?? 'skipped') === 'skipped');
  const superseded = new Set(more.map((test) => pairs.get(test)));
  return withTests(check, [...testsOf(check).filter((test) => !superseded.has(test)), ...more]);
}

function unreachedFiles(check: CheckResult, facts: ChangeFacts): string[] {
  const reached = new Set([...testsOf(check), ...brokenOf(check)].flatMap(({ file }) => file ?? []));
  if (reached.size === 0) return [];
  const gone = new Set(facts.files.map(({ previousPath }) => previousPath));
  const present = facts.files.flatMap(({ path, after }) => (after === undefined ? [] : path));
  return [...facts.basePaths.filter((path) => !gone.has(path)), ...present].filter(
    (path) => mayHoldTests(path, facts) && !reached.has(path),
  );
}

/** Best from a file without a red test, as some runners can only be narrowed to files. */
function greenTestOf(check: CheckResult): TestCase | undefined {
  const redFiles = new Set(
    testsOf(check)
      .filter(isRed)
      .map(({ file }) => file),
  );
  const green = testsOf(check).filter((test) => isPassed(test) && !check.flakyTests?.includes(test.id));
  return green.findLast(({ file }) => !redFiles.has(file)) ?? green.at(-1);
}
