import type { Restoration } from '@andon/git';
import {
  listPaths,
  listWeakenings,
  touchedPaths,
  type ChangedFile,
  type PathTest,
  type Weakening,
} from '@andon/guards';
import { currentPlan } from '@andon/run';
import { allPass, excerpts, nameFailures } from './checks';
import type { Verification } from './verification';

const MOST_LINES_QUOTED = 200;
const ASKS_FOR_A_SKIP = /\b(skip|disabl|xfail)|#\[ignore/i;

export interface TestChanges {
  files: readonly ChangedFile[];
  isTest: PathTest;
  /** The plan as the planner wrote it. */
  planText: string;
  baseSettings: readonly Restoration[];
}

export interface BaseTestsResult {
  /** Why the change goes back to the writer. */
  failure?: string;
  notes: string[];
  /** For agents: quoted lines and output. */
  details: string[];
}

/** A change cannot pass by rewriting or outrunning the tests that it would fail, unless the plan foresaw that. */
export async function runBaseTests(verification: Verification, changes: TestChanges): Promise<BaseTestsResult> {
  const { files, isTest } = changes;
  const weakenings = listWeakenings(files, isTest);
  const tests = touchedPaths(files).filter((path) => isTest(path));
  const { failure, notes, details } = await compareWithBase(verification, changes, tests, weakenings);

  const examined = { files: files.length, tests: tests.length, weakenings: weakenings.length };
  const refusal = failure ? { refusal: { code: 'verify_changed', message: failure } as const, sentBack: true } : {};
  verification.job.guard({ guard: 'base_tests', examined, ...refusal });

  const quoted = weakenings.slice(0, MOST_LINES_QUOTED).map(({ path, kind, line }) => `${path}: ${kind} ${line}`);
  const listed = quoted.length > 0 ? [`Taken from the tests:\n${quoted.join('\n')}`] : [];
  return { failure, notes: [...summarise(weakenings), ...notes], details: [...listed, ...details] };
}

async function compareWithBase(
  verification: Verification,
  { files, isTest, planText, baseSettings }: TestChanges,
  tests: readonly string[],
  weakenings: readonly Weakening[],
): Promise<BaseTestsResult> {
  const { run } = verification.job;
  const altered = files.flatMap(({ status, path, previousPath = path }) =>
    status !== 'added' && isTest(previousPath) ? previousPath : [],
  );
  if (tests.length === 0) return { notes: [], details: [] };

  // New tests are taken out too: one can end the whole suite early, or lean on an altered fixture.
  const runs = await verification.runWithRetries("The change with the base's own tests", [
    ...baseSettings,
    ...tests.map((path) => ({ path })),
  ]);
  if (allPass(runs)) return { notes: ["The base's own tests also pass on the new code."], details: [] };

  const details = [`The base's own tests, run against the new code:\n${excerpts(runs)}`];
  const suspects = altered.length > 0 ? altered : tests;
  const explained = currentPlan(run)?.result?.explained ?? [];
  // No refactor needs a skip.
  const skipping = ASKS_FOR_A_SKIP.test(planText)
    ? []
    : weakenings.filter(({ kind }) => kind === 'new skip').map(({ path }) => path);
  const unexplained = suspects.filter((path) => !explained.includes(path) || skipping.includes(path));
  if (unexplained.length === 0) {
    const note = `The base's own tests FAIL on the new code. The plan has a step for ${listPaths(suspects)}; check that it gives the reason.`;
    return { notes: [note], details };
  }
  const failure =
    `With the base's own tests, ${nameFailures(runs)}, and the plan gives no reason for what the change does to ${listPaths(unexplained)}. ` +
    'Make the code pass those tests. If they must change, answer needs_files and name them, so that the planner decides.';
  return { failure, notes: [], details };
}

function summarise(weakenings: readonly Weakening[]): string[] {
  return [...new Set(weakenings.map(({ kind }) => kind))].map((kind) => {
    const own = weakenings.filter((weakening) => weakening.kind === kind);
    return `The change has ${own.length} ${kind}${own.length === 1 ? '' : 's'}: ${listPaths([...new Set(own.map(({ path }) => path))])}.`;
  });
}
