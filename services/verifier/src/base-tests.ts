import { canNarrow, type TestCase } from '@andon/ecosystems';
import { listPaths, listWeakenings, touchedPaths, type ChangedFile, type Weakening } from '@andon/guards';
import { describeChecks, describeFailures } from './describe';
import type { Settled } from './settle';
import type { ChangeFacts } from './verdict/change-facts';
import { compare, pairTests } from './verdict/compare';
import { judgeOldTests } from './verdict/old-tests';
import { failed, isPassed, isRed, sameCheck, testsOf } from './verdict/results';
import { listTests, nameExit, type Findings } from './verdict/verdict';
import { inTime, THE_BASE, THE_CHANGE, type Variant, type Verification } from './verification';

const MOST_LINES_QUOTED = 200;
const ASKS_FOR_A_SKIP = /\b(skip|disabl|xfail)|#\[ignore/i;

export interface TestChanges {
  diff: readonly ChangedFile[];
  facts: ChangeFacts;
  /** The plan as the planner wrote it. */
  planText: string;
  /** Of the change itself. */
  findings: Findings;
  /** Unset if the change touches no test. */
  withBaseTests?: Settled;
}

export interface BaseTestsResult {
  /** Why the change goes back to the writer. */
  failure?: string;
  failing?: TestCase[];
  /** Red as the base wrote them, with the plan's leave. */
  removed?: TestCase[];
  notes: string[];
  /** For agents: quoted lines and output. */
  details: string[];
}

/** A change cannot pass by rewriting or outrunning the tests that it would fail, unless the plan foresaw that. */
export async function runBaseTests(verification: Verification, changes: TestChanges): Promise<BaseTestsResult> {
  const { diff, facts } = changes;
  const weakenings = listWeakenings(diff, facts.isTest);
  const result = await compareWithBase(verification, changes, weakenings);
  const { failure, notes, details } = result;

  const tests = touchedPaths(diff).filter((path) => facts.isTest(path));
  const examined = { files: diff.length, tests: tests.length, weakenings: weakenings.length };
  const refusal = failure ? { refusal: { code: 'verify_changed', message: failure } as const, sentBack: true } : {};
  verification.job.guard({ guard: 'base_tests', examined, ...refusal });

  const quoted = weakenings.slice(0, MOST_LINES_QUOTED).map(({ path, kind, line }) => `${path}: ${kind} ${line}`);
  const listed = quoted.length > 0 ? [`Taken from the tests:\n${quoted.join('\n')}`] : [];
  return { ...result, notes: [...summarise(weakenings), ...notes], details: [...details, ...listed] };
}

async function compareWithBase(
  verification: Verification,
  { facts, planText, findings, withBaseTests }: TestChanges,
  weakenings: readonly Weakening[],
): Promise<BaseTestsResult> {
  if (!withBaseTests) return { notes: [], details: [] };
  const { base, runs } = withBaseTests;
  const skips = ASKS_FOR_A_SKIP.test(planText) ? [] : weakenings.filter(({ kind }) => kind === 'new skip');
  const comparisons = runs.map((run) => compare(sameCheck(base, run), run, []));
  const { excused, refused, vague, unexplained } = judgeOldTests(
    comparisons,
    facts,
    skips.map(({ path }) => path),
    findings,
  );
  if (excused.length + refused.length + vague.length === 0)
    return { notes: ["The base's own tests also pass on the new code."], details: [] };

  const masked = await failingAlone(verification, findings, excused);
  const failing = [...refused, ...masked];
  const unnamed = runs.filter((run) => vague.some(({ check }) => check === run));
  const details = [
    "The base's own tests, run against the new code:",
    ...describeFailures([...refused, ...excused, ...vague.flatMap(({ broken }) => broken)]),
    ...(unnamed.length > 0 ? [describeChecks(unnamed, () => true)] : []),
  ];
  const isMadeFlaky = unnamed.some((run) => run.flaky && failed(run));
  if (failing.length === 0 && unexplained.length === 0 && !isMadeFlaky) {
    const note =
      "The base's own tests FAIL on the new code. The plan has a step for the tests that the change alters; check that it gives the reason.";
    return { notes: [note], details, removed: excused };
  }
  const what = failing.length > 0 ? `these fail: ${listTests(failing)}` : unnamed.map(nameExit).join(', and ');
  const why =
    unexplained.length > 0
      ? `, and the plan gives no reason for what the change does to ${listPaths(unexplained)}.`
      : ". The change's own tests hide that, as a mock does that is never stopped.";
  const failure =
    `With the base's own tests, ${what}${isMadeFlaky ? '.' : why} ` +
    'Make the code pass those tests. If they must change, answer needs_files and name them, so that the planner decides.';
  return { failure, failing, notes: [], details };
}

/**
 * A step in the plan lets a test change, and not be hidden by its neighbours. So those that pass in the change's own
 * suite must also pass there alone, if they do on the base.
 */
async function failingAlone(verification: Verification, findings: Findings, excused: TestCase[]): Promise<TestCase[]> {
  const known = findings.comparisons.map(({ check }) => check);
  const redAlone = async (variant: Variant, command: string, only: TestCase[]): Promise<TestCase[]> => {
    if (only.length === 0 || !canNarrow(only)) return [];
    const runs = inTime(variant, await verification.runSome(variant, new Map([[command, { only }]]), known));
    return [...pairTests(only, testsOf(sameCheck(runs, { command })).filter(isRed)).values()];
  };
  const found = known.map(async (check) => {
    const kept = [...pairTests(excused, testsOf(check).filter(isPassed)).values()];
    const red = await redAlone(THE_CHANGE, check.command, kept);
    const redOnBase = await redAlone(THE_BASE, check.command, red);
    return red.filter((test) => !redOnBase.includes(test));
  });
  return (await Promise.all(found)).flat();
}

function summarise(weakenings: readonly Weakening[]): string[] {
  return [...new Set(weakenings.map(({ kind }) => kind))].map((kind) => {
    const own = weakenings.filter((weakening) => weakening.kind === kind);
    return `The change has ${own.length} ${kind}${own.length === 1 ? '' : 's'}: ${listPaths([...new Set(own.map(({ path }) => path))])}.`;
  });
}
